"""The rate table, and a request's cost or the reason that it has none."""
