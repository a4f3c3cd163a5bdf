"""A package, so that its tests share one world, which is closed after the last of them."""
