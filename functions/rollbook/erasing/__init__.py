"""Removing what is left of deleted campaigns. No other code can delete: a `Store` has no way to."""
