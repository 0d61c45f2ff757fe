"""Names and ids from outside, made safe to store and to show."""

import zlib

from kontext_agent.usage import MAX_NAME_BYTES


def tidy(name: str | None) -> str:
    """The name as written if it is printable and short; otherwise a stable stand-in that is."""
    if not name:
        return ""
    if len(name) <= MAX_NAME_BYTES and name.isascii() and name.isprintable():
        return name
    raw = name.encode(errors="surrogatepass")
    shown = printable(name[:MAX_NAME_BYTES]).encode()
    if len(raw) <= MAX_NAME_BYTES and len(shown) <= MAX_NAME_BYTES:
        return shown.decode()
    return f"{shown[: MAX_NAME_BYTES - 9].decode(errors='ignore')}~{zlib.crc32(raw):08x}"


def printable(text: str) -> str:
    """The text with a question mark for each character that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else "?" for char in text)


def spreadsheet_text(name: str) -> str:
    """The name as a CSV cell that no spreadsheet will take for a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
