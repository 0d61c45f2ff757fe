"""The devices that a collector has heard from."""

from typing import NamedTuple

import msgspec

from kontext_agent import clock
from kontext_agent.batch import Sender
from kontext_agent.ledger.database import Database


class Device(NamedTuple):
    person: str
    device: str
    version: str
    last_seen: int
    backlog: int
    last_hooks: dict[str, int]


def note_heartbeat(db: Database, sender: Sender) -> None:
    hooks = msgspec.json.encode(sender.last_hooks).decode()
    db.query(
        "INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (person, device) DO UPDATE SET"
        " version = excluded.version, last_seen = excluded.last_seen, backlog = excluded.backlog,"
        " last_hooks = excluded.last_hooks",
        [sender.person, sender.device, sender.version, clock.now(), sender.backlog, hooks],
    )


def devices(db: Database) -> list[Device]:
    rows = db.query("SELECT * FROM devices ORDER BY person, device")
    return [Device._make((*row[:-1], msgspec.json.decode(row[-1]))) for row in rows]
