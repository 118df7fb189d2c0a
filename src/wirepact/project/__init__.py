"""A project as a whole: its current catalog, and the files generated from it."""
