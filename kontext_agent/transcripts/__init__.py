"""Lines in, requests out. Nothing in this package does I/O."""
