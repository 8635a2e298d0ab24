"""What to do about each of Meta's error codes. The HTTP status says little: throttling is a 400."""

import math
from dataclasses import dataclass

from channels.health.board import ServiceFault

WINDOW_CLOSED = 131047
NOT_ON_TEST_LIST = 131030
NUMBER_GONE = 33


@dataclass(frozen=True, slots=True)
class Remedy:
    """Waits are multiples of `retry_seconds`. Retries also end when a message is a day old."""

    name: str
    tries: float = 1
    first: float = 1
    growth: float = 2
    longest: float = 60
    fault: ServiceFault | None = None

    def wait(self, attempts: int) -> float:
        return min(self.first * self.growth ** min(attempts - 1, 16), self.longest)


THROTTLED = Remedy("throttled", tries=math.inf)
PAIR_LIMIT = Remedy("pair_limit", tries=math.inf, growth=4, longest=256)
TEMPORARY = Remedy("temporary", tries=math.inf)
UNREACHABLE = Remedy(
    "unreachable", tries=math.inf, longest=30, fault=ServiceFault.WHATSAPP_UNREACHABLE
)
UNEXPLAINED = Remedy("unexplained", tries=4)
NEEDS_OPERATOR = Remedy(
    "needs_operator", tries=math.inf, first=60, longest=300, fault=ServiceFault.WHATSAPP_ACCESS
)
BAD_TEMPLATE = Remedy("bad_template", fault=ServiceFault.WHATSAPP_TEMPLATE)
GIVE_UP = Remedy("refused")
UNDELIVERABLE = Remedy("undeliverable")
# A test number's list has the phone as it was typed, and Meta may give it without the ninth digit.
OTHER_SPELLING = Remedy("not_on_test_list", tries=2, first=0)
# Nobody can be told that an alert to staff was lost, so one outlasts any outage.
INSIST = Remedy("insisting", tries=math.inf, first=4, longest=120)

_CODES = {
    THROTTLED: (4, 80007, 130429),
    PAIR_LIMIT: (131056,),
    TEMPORARY: (2, 131016, 133004, 131057),
    UNEXPLAINED: (1, 131000),
    NEEDS_OPERATOR: (
        *(0, 190, 3, 10, *range(200, 300), 131005),  # token and permissions
        *(368, 131031, 130497, 131042, 131048),  # restrictions and payment
        *(NUMBER_GONE, 133010, 131045, 131037),  # the number's registration and name
    ),
    UNDELIVERABLE: (131026, 131049, 131050, 130472),
    OTHER_SPELLING: (NOT_ON_TEST_LIST,),
    BAD_TEMPLATE: (132000, 132001, 132005, 132007, 132012, 132015, 132016),
}
_BY_CODE = {code: remedy for remedy, codes in _CODES.items() for code in codes}
# For answers that carry no code, such as a proxy's.
_BY_STATUS = {401: NEEDS_OPERATOR, 403: NEEDS_OPERATOR, 429: THROTTLED, 503: TEMPORARY}


def remedy_for(code: int | None, status: int = 400) -> Remedy | None:
    """Return None when the answer does not prove that the message was refused."""
    if code is not None:
        return _BY_CODE.get(code, UNEXPLAINED if status >= 500 else GIVE_UP)
    return _BY_STATUS.get(status, GIVE_UP if 300 <= status < 500 else None)
