"""The remedy for each of Meta's error codes. The HTTP status says little: throttling is a 400."""

from channels.delivery.remedies import (
    BAD_TEMPLATE,
    GIVE_UP,
    NEEDS_OPERATOR,
    PAIR_LIMIT,
    TEMPORARY,
    THROTTLED,
    UNDELIVERABLE,
    UNEXPLAINED,
    Remedy,
)

NOT_ON_TEST_LIST = 131030
NUMBER_GONE = 33
# A test number's list has the phone as it was typed, and Meta may give it without the ninth digit.
OTHER_SPELLING = Remedy("not_on_test_list", tries=2, first=0)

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
