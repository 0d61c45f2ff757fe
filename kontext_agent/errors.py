"""The one kind of error that is the user's to fix."""


class KontextError(Exception):
    """Its message names the cause and, where there is one, the fix. It holds no transcript text."""
