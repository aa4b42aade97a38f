"""Cypher files, and the functions that run them.

`reads/` and `writes/` hold annograph's own statements, and `library/` the named queries that users
run. "Link" in a name means a Neo4j relationship.
"""
