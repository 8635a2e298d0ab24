"""Reads the content of one message, whatever its type."""

from collections.abc import Callable, Iterable

from channels.delivery.loose import Loose
from channels.delivery.updates import Tap
from channels.staff.words import for_staff
from channels.whatsapp.compose import said_by
from records.inbox import Inbound, Medium

MAX_NOTE_CHARS = 2000


def _choice(interactive: Loose) -> Loose:
    return interactive["button_reply"] or interactive["list_reply"]


def _tapped(interactive: Loose) -> str:
    choice = _choice(interactive)
    return said_by(choice["id"].text) or choice["title"].text


def _place(location: Loose) -> str:
    return _joined(location[key].text for key in ("name", "address", "latitude", "longitude"))


def _cards(contacts: Loose) -> str:
    return _joined(
        f"{card['name']['formatted_name'].text} {card['phones'].first['phone'].text}"
        for card in contacts.each
    )


def _cart(order: Loose) -> str:
    return _joined(
        f"{item['quantity'].text} × {item['product_retailer_id'].text}"
        for item in order["product_items"].each
    )


def _joined(parts: Iterable[str]) -> str:
    return ", ".join(filter(None, parts))


# For each type that is only words, where they are.
_WORDS: dict[str, Callable[[Loose], str]] = {
    "text": lambda text: text["body"].text,
    "button": lambda button: button["text"].text or button["payload"].text,
    "interactive": _tapped,
}

# For each type that needs a person's eyes, what staff are told of it.
_DETAILS: dict[str, Callable[[Loose], str]] = {
    "image": lambda _: "",
    "video": lambda _: "",
    "document": lambda document: document["filename"].text,
    "location": _place,
    "contacts": _cards,
    "order": _cart,
    "form": lambda form: form["response_json"].text,
}


def read_tap(message: Loose) -> Tap | None:
    choice = _choice(message["interactive"])
    label = choice["description"].text or choice["title"].text
    return Tap(label.removesuffix("…"), message["context"]["id"].text) if label else None


def read_message(message: Loose, message_id: str, sent_at: float) -> Inbound:
    kind = message["type"].text
    body = message[kind]
    if body["nfm_reply"]:
        kind, body = "form", body["nfm_reply"]
    if kind in _WORDS and (words := _WORDS[kind](body)):
        return Inbound(message_id, sent_at, Medium.TEXT, words)
    details = _DETAILS[kind](body)[:MAX_NOTE_CHARS] if kind in _DETAILS else ""
    note = for_staff(f"note.{kind}", details=details)
    if kind == "audio":
        return Inbound(message_id, sent_at, Medium.AUDIO, "", note, body["id"].text)
    if kind == "location":
        return Inbound(message_id, sent_at, Medium.LOCATION, "", note)
    if kind in _DETAILS:
        caption = body["caption"].text or body["text"].text
        form = Medium.FILE if kind in ("image", "document") else Medium.ATTACHMENT
        return Inbound(message_id, sent_at, form, caption, note, body["id"].text)
    return Inbound(message_id, sent_at, Medium.UNREADABLE, "", note)
