"""Errors, settings, parameter models and the typed tables that pass between the layers."""
