"""The ledger: the same tables, writes and reports on a laptop and at a collector."""
