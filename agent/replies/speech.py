"""Blocks as the words of a short voice note. It goes beside the text, which has everything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.replies.aloud import Aloud, aloud
from agent.replies.blocks import (
    Block,
    LineQuestions,
    ListRows,
    PixCode,
    PolicySection,
    QuoteLines,
    Reference,
    SaleLines,
    Say,
)
from agent.replies.chat import ChatRenderer
from agent.replies.phrasing import Phrasing
from agent.replies.wording import Wording
from records.offers import REF_LENGTH, REF_LETTERS

_MOST_ROWS = 3
_LONGEST_BLOCK = 450  # characters of chat text, or about forty seconds
_LONGEST_NOTE = 1500  # spoken characters
_SHOWN_BACK = ("reply.heard", "reply.read")
# Whatever block holds them: a reference, and a Pix code, which runs to its checksum.
_NEVER_SAID = re.compile(rf"\b[{REF_LETTERS}]{{{REF_LENGTH}}}\b|000201.*6304[0-9A-F]{{4}}")


class _SpokenWording(Wording):
    """Fills the same sentences, with the fields that are not said as they are written."""

    def __init__(self, written: Wording, speech: Aloud) -> None:
        super().__init__(written.sentences)
        self._written = written
        self._speech = speech

    def say(self, key: str, /, **fields: object) -> str:
        speech = self._speech
        if key == "row.with_code":
            return str(fields["name"])
        if key == "terms.pix_key":
            fields["key"] = speech.words["key"]
        if "unit" in fields and " " not in str(fields["unit"]).strip():  # else it is a name
            fields["unit"] = speech.erp_unit(str(fields["unit"]))
        if key != "quote.line":
            return self._written.say(key, **fields)
        count, _, unit = str(fields["quantity"]).partition(" ")
        fields["quantity"] = f"{speech.figure(count.replace('.', ''))} {speech.erp_unit(unit)}"
        fields["name"] = str(fields["name"]).replace("×", "x")
        return self._written.say(key, **fields).replace("×", speech.words["at"])


class SpeechRenderer:
    def __init__(self, phrasing: Phrasing, language: str = "pt") -> None:
        self._speech = aloud(language)
        self._words = self._speech.words
        spoken = _SpokenWording(phrasing.wording, self._speech)
        self._chat = ChatRenderer(replace(phrasing, wording=spoken))

    def render(self, blocks: Sequence[Block]) -> str:
        parts = dict.fromkeys(part for block in blocks for part in self._parts(block))
        said = [self._speech.text(_NEVER_SAID.sub("", part)) for part in parts]
        kept: list[str] = []
        for part in filter(None, said):
            if len(" ".join((*kept, part))) > _LONGEST_NOTE:
                return " ".join((*kept, self._words["rest"]))
            kept.append(part)
        return " ".join(kept)

    def _parts(self, block: Block) -> Iterator[str]:
        """Yield chat text. A block that is not named here is said as it is written."""
        match block:
            case Reference():
                return
            case Say(key) if key in _SHOWN_BACK:
                return
            case PixCode():
                yield self._words["pix"]
            case ListRows(products) if len(products) > _MOST_ROWS:
                yield self._chat.block(ListRows(products[:_MOST_ROWS]))
                yield self._words["rest"]
            case QuoteLines() | SaleLines():
                yield self._lines(block)
            case LineQuestions(quote, places):
                text = self._chat.block(replace(block, places=places[:1]))
                line = quote.lines[places[0]]
                names_the_kinds = len(line.alternatives) > max(len(line.options), 1)
                yield from self._cut(text.partition("\n")[0] if names_the_kinds else text)
                yield from [self._words["rest"]] * (len(places) > 1)
            case PolicySection():  # half of a policy may say its opposite
                text = self._chat.block(block)
                yield text if len(text) <= _LONGEST_BLOCK else self._words["written"]
            case _:
                yield from self._cut(self._chat.block(block))

    def _lines(self, block: QuoteLines | SaleLines) -> str:
        """A line is said with all its caveats, or not at all."""
        count = len(block.places if isinstance(block, QuoteLines) else block.sale.quote.lines)
        text = self._chat.block(block)
        if count > _MOST_ROWS:
            return self._words["lines"].format(count=count)
        return text if len(text) <= _LONGEST_BLOCK else self._words["written"]

    def _cut(self, text: str) -> Iterator[str]:
        if len(text) <= _LONGEST_BLOCK:
            yield text
        else:
            start = text[:_LONGEST_BLOCK].rpartition("\n")[0]
            yield from (start, self._words["rest" if start else "written"])
