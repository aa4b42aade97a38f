"""Mathematics on arrays and sparse matrices: no database, no files, no printing."""
