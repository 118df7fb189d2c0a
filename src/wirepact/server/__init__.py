"""Serving a catalog on the official SDK, and enforcing it in both directions."""

from wirepact.server.core import Server
from wirepact.server.loading import load_server

__all__ = ["Server", "load_server"]
