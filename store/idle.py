"""A small process beside each private server, which stops it when nobody uses it."""
