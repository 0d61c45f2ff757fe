"""The collector: the HTTP API, its access tokens, and the Cost page."""
