"""Checks of a running server. `probe` talks to it; the other modules judge the record of that talk."""
