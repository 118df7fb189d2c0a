"""MCP Apps: their place in the catalog, their typed layer, and their bundles.

Serving (`apps.serving`) imports the SDK and bundling (`apps.bundling`) needs Node, so neither is imported here.
"""

from wirepact.apps.attach import attach_apps
from wirepact.apps.checks import app_findings
from wirepact.apps.layer import app_files

__all__ = ["app_files", "app_findings", "attach_apps"]
