"""The Cost page: rendered on the server, with no script, for a collector and a laptop alike."""
