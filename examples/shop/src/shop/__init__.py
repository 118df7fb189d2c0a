"""A small shop, served over MCP."""
