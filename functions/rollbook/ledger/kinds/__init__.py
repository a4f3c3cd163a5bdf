"""The kinds of entry. `ledger.registry` lists them."""
