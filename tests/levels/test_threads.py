"""The BLAS limit is the whole process's."""

from threadpoolctl import threadpool_info, threadpool_limits

from textstrata.core.levels.threads import serial_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_lasts_until_the_last_user_leaves_in_any_order():
    with threadpool_limits(2):
        before, first, second = blas_threads(), serial_blas(), serial_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() <= {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before
