"""Errors that are shown to users as they are, without a traceback."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names it, the cause and, if there is one, the fix."""


class StorageError(InputError):
    """Stored data is damaged, was written by a later release, or could not be saved."""
