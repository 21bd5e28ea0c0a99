"""All of TextStrata's computation. The names in `__init__.pyi` are the public API; see docs/api.md."""

import lazy_loader

# Loaded on first use, so that one method never pays for the other's libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
