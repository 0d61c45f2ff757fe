"""Passing settled requests on to an OpenTelemetry backend, as log events."""
