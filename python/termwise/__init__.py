"""Machine translation that always uses your glossary."""

from termwise._core import (
    Alignment,
    Glossary,
    Memory,
    MinedTerm,
    Score,
    Term,
    TermUse,
    TrainResult,
    Translation,
    Translator,
    align,
    mine,
    score,
    train,
)
from termwise._core import version as __version__
from termwise._errors import Error, FileError, MissingFileError, UsageError

__all__ = [
    "Alignment",
    "Error",
    "FileError",
    "Glossary",
    "Memory",
    "MinedTerm",
    "MissingFileError",
    "Score",
    "Term",
    "TermUse",
    "TrainResult",
    "Translation",
    "Translator",
    "UsageError",
    "__version__",
    "align",
    "mine",
    "score",
    "train",
]
