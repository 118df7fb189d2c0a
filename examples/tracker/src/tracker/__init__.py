"""An issue tracker, served over MCP."""
