"""Staff logins: salted scrypt hashes in the state folder, or one password in the environment."""

import hashlib
import hmac
import os
import secrets
import unicodedata
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from catalog.sources.files import write_whole
from units.text import fold

PASSWORD_VARIABLE = "BALCAO_STAFF_PASSWORD"
DEFAULT_NAME = "loja"
SHORTEST_PASSWORD = 8
LONGEST_NAME = 40

# One of OWASP's equivalent scrypt settings; 16 MiB suits an old counter PC.
_COST, _BLOCK_SIZE, _PARALLELISM = 2**14, 8, 5


class Access(StrEnum):
    OWNER = "owner"  # may change the settings too
    CLERK = "clerk"


class _Entry(BaseModel):
    hash: str
    role: Access


# A bare hash is an owner's, so a login that was stored before there were roles keeps its rights.
_FILE = TypeAdapter(dict[str, str | _Entry])


class PasswordError(ValueError):
    """A login that cannot be stored or read. The message names the cause."""


class StaffPasswords:
    """The file is read at each use, so a change needs no restart."""

    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "staff.json"
        shared = os.environ.get(PASSWORD_VARIABLE, "")
        self._shared_hash = _hash(shared) if shared.strip() else None

    @property
    def has_shared(self) -> bool:
        return self._shared_hash is not None

    @property
    def configured(self) -> bool:
        return self.has_shared or bool(self.names())

    def names(self) -> list[str]:
        return sorted(self._stored())

    def known_as(self, typed: str) -> str:
        """Return the stored name that was meant, whatever its accents: "joao" is "joão"."""
        name, names = login_name(typed), self.names()
        alike = [stored for stored in names if fold(stored) == fold(name)]
        return alike[0] if name not in names and len(alike) == 1 else name

    def role(self, name: str) -> Access:
        entry = self._stored().get(self.known_as(name))
        return entry.role if entry else Access.OWNER

    def store(self, name: str, password: str, role: Access | None = None) -> None:
        """With no `role`, a login keeps the one that it has, and a new one is an owner's."""
        name = self.known_as(name)
        if len(name) > LONGEST_NAME or not name.isprintable():
            raise PasswordError(f"A login name takes up to {LONGEST_NAME} printable characters.")
        if len(password) < SHORTEST_PASSWORD:
            raise PasswordError(f"The password needs at least {SHORTEST_PASSWORD} characters.")
        entry = _Entry(hash=_hash(password), role=role or self.role(name))
        self._write(self._stored() | {name: entry})

    def set_role(self, name: str, role: Access) -> None:
        entries = self._stored()
        entries[self.known_as(name)].role = role
        self._write(entries)

    def remove(self, name: str) -> None:
        entries = self._stored()
        if entries.pop(self.known_as(name), None) is None:
            raise PasswordError(f"There is no login named {name!r}.")
        self._write(entries)

    def current_hash(self, name: str) -> str | None:
        """A name with a login of its own must use it; the shared password serves any other."""
        entry = self._stored().get(self.known_as(name))
        return entry.hash if entry else self._shared_hash

    def verify(self, name: str, password: str) -> str | None:
        """The hash that the password matches, if any. An unknown name takes as long to refuse."""
        known = self.current_hash(name)
        if known is None:
            _hash(password)
            return None
        return known if _matches(password, known) else None

    def _stored(self) -> dict[str, _Entry]:
        try:
            stored = _FILE.validate_json(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except (OSError, ValidationError) as error:
            raise PasswordError(
                f"Cannot read the staff logins in {self.path}. "
                "Delete the file and run `balcao password` again."
            ) from error
        return {
            name: _Entry(hash=entry, role=Access.OWNER) if isinstance(entry, str) else entry
            for name, entry in stored.items()
        }

    def _write(self, entries: dict[str, _Entry]) -> None:
        stored = {name: e.hash if e.role is Access.OWNER else e for name, e in entries.items()}
        write_whole(self.path, _FILE.dump_json(stored, indent=2))


def login_name(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().casefold() or DEFAULT_NAME


def _hash(password: str) -> str:
    salt = secrets.token_bytes(16)
    digest = _scrypt(password, salt, _COST, _BLOCK_SIZE, _PARALLELISM)
    return f"scrypt${_COST}${_BLOCK_SIZE}${_PARALLELISM}${salt.hex()}${digest.hex()}"


def _matches(password: str, stored: str) -> bool:
    try:
        _, cost, block_size, parallelism, salt, digest = stored.split("$")
        found = _scrypt(password, bytes.fromhex(salt), int(cost), int(block_size), int(parallelism))
        return hmac.compare_digest(found, bytes.fromhex(digest))
    except ValueError:
        return False


def _scrypt(password: str, salt: bytes, cost: int, block_size: int, parallelism: int) -> bytes:
    # Phones and PCs compose accented letters differently.
    secret = unicodedata.normalize("NFKC", password).encode("utf-8", "replace")
    return hashlib.scrypt(secret, salt=salt, n=cost, r=block_size, p=parallelism, dklen=32)
