"""Staff logins: salted scrypt hashes in the state folder, or one password in the environment."""

import hashlib
import hmac
import os
import secrets
import tempfile
import unicodedata
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

PASSWORD_VARIABLE = "BALCAO_STAFF_PASSWORD"
DEFAULT_NAME = "loja"
SHORTEST_PASSWORD = 8
LONGEST_NAME = 40

# One of OWASP's equivalent scrypt settings; 16 MiB suits an old counter PC.
_COST, _BLOCK_SIZE, _PARALLELISM = 2**14, 8, 5
_HASHES = TypeAdapter(dict[str, str])


class PasswordError(ValueError):
    """A login that cannot be stored or read. The message names the cause."""


class StaffPasswords:
    """The file is read at each use, so a change needs no restart."""

    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "staff.json"
        shared = os.environ.get(PASSWORD_VARIABLE, "")
        self._shared_hash = _hash(shared) if shared.strip() else None

    @property
    def configured(self) -> bool:
        return self._shared_hash is not None or bool(self.names())

    def names(self) -> list[str]:
        return sorted(self._stored())

    def store(self, name: str, password: str) -> None:
        name = login_name(name)
        if len(name) > LONGEST_NAME or not name.isprintable():
            raise PasswordError(f"A login name takes up to {LONGEST_NAME} printable characters.")
        if len(password) < SHORTEST_PASSWORD:
            raise PasswordError(f"The password needs at least {SHORTEST_PASSWORD} characters.")
        self._write(self._stored() | {name: _hash(password)})

    def remove(self, name: str) -> None:
        hashes = self._stored()
        if hashes.pop(login_name(name), None) is None:
            raise PasswordError(f"There is no login named {name!r}.")
        self._write(hashes)

    def current_hash(self, name: str) -> str | None:
        """A name with a login of its own must use it; the shared password serves any other."""
        return self._stored().get(login_name(name), self._shared_hash)

    def verify(self, name: str, password: str) -> str | None:
        """The hash that the password matches, if any. An unknown name takes as long to refuse."""
        known = self.current_hash(name)
        if known is None:
            _hash(password)
            return None
        return known if _matches(password, known) else None

    def _stored(self) -> dict[str, str]:
        try:
            return _HASHES.validate_json(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except (OSError, ValidationError) as error:
            raise PasswordError(
                f"Cannot read the staff logins in {self.path}. "
                "Delete the file and run `balcao password` again."
            ) from error

    def _write(self, hashes: dict[str, str]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # A temporary file is readable by its owner alone, and the rename is atomic.
        with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as draft:
            draft.write(_HASHES.dump_json(hashes, indent=2))
        Path(draft.name).replace(self.path)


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
