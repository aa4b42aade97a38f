"""annograph"""
