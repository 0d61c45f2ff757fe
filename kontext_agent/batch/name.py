"""A name in a record."""

from typing import Annotated

from msgspec import Meta

from kontext_agent.usage import MAX_NAME_BYTES

# Only the schema has the pattern. A record has dozens of names, which `from_record` checks at once.
Name = Annotated[str, Meta(max_length=MAX_NAME_BYTES, extra_json_schema={"pattern": r"^[^\x00]*$"})]
