"""Finds every update in a webhook's body. It never raises, and never drops an item unnamed."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from channels.delivery.loose import Loose
from channels.delivery.updates import (
    AccountNews,
    Ignored,
    NumberChange,
    OptOut,
    Person,
    Received,
    StaffEcho,
    StatusReport,
    Update,
    stand_in_id,
)
from channels.whatsapp.codes import remedy_for
from channels.whatsapp.messages import read_message, read_tap
from records.inbox import Medium

_BAD_NEWS = (
    "ACCOUNT_DELETED",
    "ACCOUNT_OFFBOARDED",
    "ACCOUNT_RESTRICTION",
    "ACCOUNT_VIOLATION",
    "DISABLE",
    "PARTNER_REMOVED",
    "SCHEDULE_FOR_DISABLE",
)
_GOOD_NEWS = ("ACCOUNT_RECONNECTED", "REINSTATE")
_NUMBER_CHANGES = ("user_changed_number", "user_changed_user_id")
_NEEDS_NO_ANSWER = ("sticker", "revoke", "request_welcome")
_UNAVAILABLE = 131060


def read_updates(body: Loose, phone_id: str, now: float) -> list[Update]:
    if body["object"].text != "whatsapp_business_account":
        return [Ignored("other_object")]
    updates: list[Update] = []
    for entry in body["entry"].each:
        for change in entry["changes"].each:
            found = list(_Change(change["value"], now).updates(change["field"].text, phone_id))
            updates += found or [Ignored("other_field")]
    return updates


class _Change:
    def __init__(self, value: Loose, now: float) -> None:
        self._value = value
        self._now = now
        self._contacts = [
            Person(card["wa_id"].text, card["user_id"].text, card["profile"]["name"].text)
            for card in value["contacts"].each
        ]
        self._by_id = {
            key: person for person in self._contacts for key in (person.phone, person.bsuid) if key
        }

    def updates(self, field: str, phone_id: str) -> Iterator[Update]:
        if field == "account_update":
            event = self._value["ban_info"]["waba_ban_state"].text or self._value["event"].text
            if event in _BAD_NEWS + _GOOD_NEWS:
                yield AccountNews(f"Meta reported {event}", event in _GOOD_NEWS)
            return
        # Imported chat history holds `messages` too, and those were answered long ago.
        readers: dict[str, dict[str, Callable[[Loose], Update]]] = {
            "messages": {"messages": self._message, "statuses": self._status},
            "smb_message_echoes": {"message_echoes": self._echo},
            "user_preferences": {"user_preferences": self._preference},
        }
        ours = self._value["metadata"]["phone_number_id"].text == phone_id
        for key, read in readers.get(field, {}).items():
            for item in self._value[key].each:
                yield read(item) if ours else Ignored("other_number")

    def _message(self, item: Loose) -> Update:
        kind, message_id, sent_at = item["type"].text, item["id"].text, self._time(item)
        sender = self._person(item["from"].text, item["from_user_id"].text)
        if not message_id or sender is None:
            return Ignored("malformed")
        if item["group_id"]:
            return Ignored("group")
        if kind == "reaction":
            return Ignored("reaction")
        if kind == "system":
            return _number_change(item["system"], message_id, sender)
        if item["errors"].first["code"].whole == _UNAVAILABLE:
            stand_in = read_message(item, stand_in_id(message_id), sent_at)
            stand_in = replace(stand_in, form=Medium.UNAVAILABLE)
            return Received(sender, stand_in.id, sent_at, stand_in, stands_for=message_id)
        content = item["edit"]["message"] if kind == "edit" else item
        message = None if kind in _NEEDS_NO_ANSWER else read_message(content, message_id, sent_at)
        withdraws = item[kind]["original_message_id"].text
        return Received(sender, message_id, sent_at, message, withdraws, read_tap(item))

    def _status(self, item: Loose) -> Update:
        sent_id, status = item["id"].text, item["status"].text
        if not sent_id or not status:
            return Ignored("malformed")
        tag, code = item["biz_opaque_callback_data"].text, item["errors"].first["code"].whole
        return StatusReport(sent_id, tag, status, self._time(item), code, remedy_for(code))

    def _echo(self, item: Loose) -> Update:
        customer = self._person(item["to"].text, item["to_user_id"].text)
        echo_id, sent_at = item["id"].text, self._time(item)
        if not echo_id or customer is None:
            return Ignored("malformed")
        if item["type"].text == "reaction":
            return Ignored("reaction")
        message = read_message(item["edit"]["message"] or item, echo_id, sent_at)
        return StaffEcho(customer, echo_id, sent_at, f"{message.note} {message.text}".strip())

    def _preference(self, item: Loose) -> Update:
        customer = self._person(item["wa_id"].text, item["user_id"].text)
        if customer is None or item["value"].text != "stop":
            return Ignored("preference")
        return OptOut(customer)

    def _person(self, phone: str, bsuid: str) -> Person | None:
        """Contacts are matched by id. Position counts only when there is no other candidate."""
        if not phone and not bsuid:
            alone = len(self._contacts) == 1 and self._contacts[0].address
            return self._contacts[0] if alone else None
        known = self._by_id.get(bsuid) or self._by_id.get(phone) or Person("", "")
        return Person(phone or known.phone, bsuid or known.bsuid, known.name)

    def _time(self, item: Loose) -> float:
        return min(item["timestamp"].whole or self._now, self._now)


def _number_change(system: Loose, message_id: str, before: Person) -> Update:
    after = Person(system["wa_id"].text, system["user_id"].text)
    if system["type"].text not in _NUMBER_CHANGES or not after.address:
        return Ignored("system")
    return NumberChange(message_id, before, after)
