"""What can be done about a refused send. A transport says which of these each refusal needs."""

import math
from dataclasses import dataclass

from channels.health.board import ServiceFault

WINDOW_CLOSED = 131047  # the record's code for a send that came too late; it is Meta's own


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
# Nobody can be told that an alert to staff was lost, so one outlasts any outage.
INSIST = Remedy("insisting", tries=math.inf, first=4, longest=120)
