"""One function for each kind of core schema, which gives its shape."""
