"""The web site, its JSON API and the MCP server: thin layers over `Graph`."""
