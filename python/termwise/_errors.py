"""The exceptions. Each message is one line that names the place and the cause."""


class Error(ValueError):
    """Bad data."""


class UsageError(Error):
    """Arguments that make no sense, alone or together."""


class FileError(Error, OSError):
    """A file that cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or a folder that does not exist."""
