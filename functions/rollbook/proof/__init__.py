"""The bytes of format 1: what is hashed, signed and drawn. See docs/reference/format.md."""
