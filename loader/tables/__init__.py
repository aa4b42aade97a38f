"""Users' files as tables of text and numbers."""
