"""Putting the program to work on a machine: hooks, a service, and checks of both."""
