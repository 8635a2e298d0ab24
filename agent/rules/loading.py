"""Loading what the owner has decided: policy, limits, sizing, estimates and opening hours."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from agent.rules.hours import OpeningHours
from agent.rules.policy import PolicyBook
from catalog.handwritten import HandwritingError, read_toml, validated
from guardrails.estimate_rules import EstimateRules
from guardrails.proposals import Limits
from guardrails.sizing_rules import SizingRules
from sales.picks import Picks, read_picks
from sales.terms import Terms

POLICY_FILE = "policies.md"
LIMITS_FILE = "limits.toml"
SIZING_FILE = "sizing.toml"
ESTIMATES_FILE = "estimates.toml"
TERMS_FILE = "terms.toml"

Shape = TypeVar("Shape", bound=BaseModel)


class ShopRulesError(ValueError):
    """A rule file cannot be used. The message names the file and the cause."""


@dataclass(frozen=True)
class ShopRules:
    """The default is a shop that has decided nothing, where every such request gets a person."""

    policy: PolicyBook = field(default_factory=PolicyBook)
    limits: Limits = field(default_factory=Limits)
    sizing: SizingRules = field(default_factory=SizingRules)
    hours: OpeningHours = field(default_factory=OpeningHours)
    picks: Picks = field(default_factory=Picks, compare=False)
    terms: Terms = field(default_factory=Terms)
    estimates: EstimateRules = field(default_factory=EstimateRules)


def load_shop_rules(folder: Path, hours: OpeningHours | None = None) -> ShopRules:
    """Read a shop folder's rule files. A missing file is an empty one."""
    hours = hours or OpeningHours()
    opening = hours.as_policy(datetime.now(hours.zone).date())
    terms, policy = _load(folder / TERMS_FILE, Terms), PolicyBook.parse(_read(folder / POLICY_FILE))
    return ShopRules(
        policy.knowing("address", terms.shop.address).knowing("hours", opening),
        _load(folder / LIMITS_FILE, Limits),
        _load(folder / SIZING_FILE, SizingRules),
        hours,
        read_picks(folder),
        terms,
        _load(folder / ESTIMATES_FILE, EstimateRules),
    )


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise ShopRulesError(f"{path}: not UTF-8 text; save it again as UTF-8") from None
    except OSError as error:
        raise ShopRulesError(f"{path}: {error.strerror}") from error


def _load(path: Path, shape: type[Shape]) -> Shape:
    try:
        return validated(shape, read_toml(path))
    except OSError as error:
        raise ShopRulesError(f"{path}: {error.strerror}") from error
    except HandwritingError as error:
        raise ShopRulesError(f"{path}: {error}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = " > ".join(f"#{at + 1}" if isinstance(at, int) else at for at in fault["loc"])
        reason = "unknown setting" if fault["type"] == "extra_forbidden" else fault["msg"]
        raise ShopRulesError(f"{path}: {place}: {reason.removeprefix('Value error, ')}") from error
