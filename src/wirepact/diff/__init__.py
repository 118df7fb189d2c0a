"""What changed between two catalogs, and which of it breaks a client."""

from wirepact.diff.catalogs import DiffReport, diff_catalogs

__all__ = ["DiffReport", "diff_catalogs"]
