"""The generated files: what they are called and hold, how they are written, and how they are checked.

Files are passed around as `{path from the project's root: bytes}`. The index is not among them: it follows from
them.
"""

from wirepact.artifacts.crosscheck import cross_check
from wirepact.artifacts.index import INDEX_PATH
from wirepact.artifacts.layout import TYPESCRIPT_FILE, catalog_files, catalog_problems
from wirepact.artifacts.publishing import Kept, Publication, publish
from wirepact.artifacts.staleness import drift

__all__ = [
    "INDEX_PATH",
    "TYPESCRIPT_FILE",
    "Kept",
    "Publication",
    "catalog_files",
    "catalog_problems",
    "cross_check",
    "drift",
    "publish",
]
