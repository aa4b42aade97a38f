"""The methods of `Graph`, by job. Each command is one of them."""
