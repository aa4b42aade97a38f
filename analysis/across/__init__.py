"""Analyses of many contrasts together."""
