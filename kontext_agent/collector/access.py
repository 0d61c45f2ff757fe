"""Access tokens. Only their hashes are stored; being random, they need no slow hash."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from kontext_agent import clock
from kontext_agent.errors import KontextError
from kontext_agent.ledger.database import Database
from kontext_agent.ledger.schema import transaction
from kontext_agent.names import tidy

Role = Literal["ingest", "read"]


class Grant(NamedTuple):
    id: str
    role: Role
    # An ingest token reports only as this person, and a read token sees only their requests.
    person: str
    created: int
    revoked: int | None


_COLUMNS = ", ".join(Grant._fields)


def add_token(db: Database, role: Role, person: str = "") -> str:
    if tidy(person) != person or person != person.strip():
        raise KontextError("A person's name must be short and printable, with no space around it.")
    token_id = secrets.token_hex(4)
    token = f"kta_{token_id}_{secrets.token_hex(24)}"
    with transaction(db):
        db.append("access_tokens", [(token_id, _hash(token), role, person, clock.now(), None)])
    return token


def grants(db: Database) -> list[Grant]:
    return [
        Grant(*row) for row in db.query(f"SELECT {_COLUMNS} FROM access_tokens ORDER BY created")
    ]


def revoke(db: Database, id_or_token: str) -> None:
    match, keys = "id = ? OR hash = ?", [tidy(id_or_token), _hash(id_or_token)]
    with transaction(db):
        if db.value(f"SELECT 1 FROM access_tokens WHERE {match}", keys) is None:
            raise KontextError("There is no such token. `collector token list` shows their ids.")
        sql = f"UPDATE access_tokens SET revoked = COALESCE(revoked, ?) WHERE {match}"
        db.query(sql, [clock.now(), *keys])


def grant_for(db: Database, token: str) -> Grant | None:
    """What a token allows, if it is known and not revoked."""
    sql = f"SELECT {_COLUMNS} FROM access_tokens WHERE hash = ? AND revoked IS NULL"
    return next((Grant(*row) for row in db.query(sql, [_hash(token)])), None)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
