"""Which gene an identifier means."""
