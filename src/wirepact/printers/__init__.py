"""Reports as text. The format F is the module F here, with `render(report)`."""

from importlib import import_module
from pathlib import Path

from wirepact.findings import Report
from wirepact.printers._wording import summary
from wirepact.printers.text import render_error

__all__ = ["FORMATS", "render", "render_error", "summary"]

FORMATS = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))


def render(report: Report, format: str) -> str:
    """The report in a format, safe for a terminal and with no newline at the end."""
    rendered: str = import_module(f"{__name__}.{format}").render(report)
    return rendered
