"""Downloads of public knowledge."""
