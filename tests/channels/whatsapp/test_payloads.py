"""The webhook parser, on outside samples and on seeded damage."""

import copy
import json
import random
import time
from collections import Counter
from pathlib import Path

import pytest

from channels.delivery.incoming.automatic import AutomaticMessages
from channels.delivery.incoming.intake import Intake
from channels.delivery.loose import Loose
from channels.delivery.outgoing.fates import Fates
from channels.delivery.updates import Ignored, Received
from channels.health.board import Board
from channels.settings import WhatsAppSettings
from channels.whatsapp.payload import read_updates
from records.store import Records
from tests.channels.whatsapp.rig import ANA, BETO
from tests.channels.whatsapp.standin import PHONE_ID, change, envelope, message, text

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "whatsapp"
ODDITIES = [None, True, -1, 10**30, 1e308, "", " ", "²", "\ud83d", "\0", "9" * 400, [], {}, [[1]]]
ODDITIES += ["text", "edit", "system", "order", "audio", "form", "{details}", {"id": {"id": 1}}]
WITNESS = text(BETO, "martelo")
HEALTHY = [
    change(
        contacts=[{"wa_id": ANA, "user_id": "BR.1", "profile": {"name": "Ana"}}],
        messages=[
            text(ANA, "oi"),
            message(ANA, "audio", {"id": "1"}),
            message(ANA, "interactive", {"list_reply": {"id": "say1:a", "title": "a"}}),
            message(ANA, "order", {"product_items": [{"quantity": 1}], "text": "a"}),
            message(ANA, "contacts", [{"name": {"formatted_name": "a"}, "phones": [{}]}]),
            message(ANA, "edit", {"original_message_id": "a", "message": text(ANA, "b")}),
            message(ANA, "system", {"type": "user_changed_number", "wa_id": "5511900000000"}),
        ],
        statuses=[{"id": "a", "status": "failed", "timestamp": "1", "errors": [{"code": 1}]}],
    ),
    change("smb_message_echoes", message_echoes=[text("1", "oi", to=ANA)]),
    change("user_preferences", user_preferences=[{"wa_id": ANA, "value": "stop"}]),
    change("account_update", event="ACCOUNT_VIOLATION"),
]


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


def damaged(rng, number):
    changes = json.loads(json.dumps(HEALTHY).replace("wamid.", f"wamid.{number}"))
    for parent, key in rng.sample(list(places(changes)), rng.randint(1, 8)):
        parent[key] = copy.deepcopy(rng.choice(ODDITIES))
    return changes


def test_damage_to_one_item_never_costs_the_rest_of_its_batch(tmp_path):
    rng, board = random.Random(6), Board()
    with Records(tmp_path) as records, records.transaction():
        intake = Intake(
            "whatsapp",
            records,
            Fates(records, board, WhatsAppSettings()),
            board,
            60,
            AutomaticMessages(()),
        )
        for number in range(600):
            witness = WITNESS | {"id": f"witness{number}"}
            raw = json.dumps(envelope(damaged(rng, number), [change(messages=[witness])])).encode()
            intake.store(read_updates(Loose.parse(raw), PHONE_ID, time.time()))
        assert len(records.inbox.pending(records.customers.conversations(BETO)[0], 999)) == 600


def test_damaged_bytes_never_raise():
    rng, raw, kinds = random.Random(6), json.dumps(envelope(HEALTHY)).encode(), Counter()
    for _ in range(1500):
        data = bytearray(raw)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 2)] = rng.randbytes(rng.randint(0, 2))
        kinds.update(map(type, read_updates(Loose.parse(bytes(data)), PHONE_ID, time.time())))
    assert kinds[Received] and kinds[Ignored]
    assert not Loose.parse(b"[" * 200_000)


def samples():
    for path in sorted(SAMPLES.glob("*/*.json")):
        found = json.loads(path.read_text(encoding="utf-8"))
        for name, body in ({"": found} if "entry" in found else found).items():
            yield f"{path.stem} {name}", body


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the outside samples are not here")
async def test_every_outside_sample_is_handled_or_knowingly_ignored(rig):
    expected, count = set(), 0
    for count, (name, body) in enumerate(samples(), 1):
        value = body["entry"][0]["changes"][0]["value"]
        value.get("metadata", {})["phone_number_id"] = PHONE_ID
        phone = f"55119600{count:05}"
        for item in value.get("messages", []):
            item |= {"from": phone, "id": f"sample{count}", "timestamp": str(int(time.time()))}
            item.pop("from_user_id", None)
            rig.meta.windows[phone] = time.time()
            if item["type"] not in ("reaction", "sticker", "system", "revoke"):
                expected.add(phone)
        if name.startswith("edited"):  # an edit opens no window by itself
            await rig.meta.deliver(message(phone, "sticker", {}))
        [update] = read_updates(Loose(body), PHONE_ID, time.time())
        assert update != Ignored("malformed"), name
        assert await rig.meta.post(body) == 200, name
    await rig.settle()
    assert count > 80
    assert sorted(sent.to for sent in rig.meta.sent) == sorted(expected)
