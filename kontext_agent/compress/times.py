"""Time stamps, in the spellings that logs use."""

import re

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
DAY = (
    rf"\d{{4}}[-/.]\d\d[-/.]\d\d|\d\d[-/. ](?:{_MONTH}|\d\d)[-/. ]\d{{4}}"
    rf"|(?:[A-Z][a-z]{{2}} )?{_MONTH} [ \d]?\d(?:, \d{{4}})?"
)
_CLOCK = r"\d?\d:\d\d:\d\d(?:[.,]\d{1,9}+(?![,\d]))?+(?: [AP]M)?(?:Z| ?[-+]\d\d:?\d\d| UTC| GMT)?+"
# Seconds since the start, or since 1970, count only at the start of a line.
_SECONDS = r"^\[ *\d+\.\d{3,6}s?\]|^1\d{9}\.\d{3,9}(?= )"
TIME = re.compile(rf"(?:(?:{DAY})(?:[T :]| - ))?{_CLOCK}(?: \d{{4}}(?=\]))?|{_SECONDS}")
