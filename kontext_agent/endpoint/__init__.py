"""What runs on a laptop: from a hook's note to the ledger, and from there to a collector."""
