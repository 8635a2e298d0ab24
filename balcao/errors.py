"""Tells the errors that were written for a person from those that are bugs."""

_OWN_PACKAGES = {
    "units",
    "catalog",
    "index",
    "guardrails",
    "sales",
    "records",
    "agent",
    "channels",
    "balcao",
}


class BalcaoError(Exception):
    """A shop's file, setting or record cannot be used. The message names the cause."""


def is_expected(error: Exception) -> bool:
    return isinstance(error, OSError) or type(error).__module__.partition(".")[0] in _OWN_PACKAGES


def explain(error: Exception) -> str:
    """Return an error as one message for a person."""
    if not is_expected(error):
        return f"unexpected {type(error).__name__}: {error} (BALCAO_DEBUG=1 shows the traceback)"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
