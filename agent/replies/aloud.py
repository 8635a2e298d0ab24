"""Written text as it is said: no digit or sign is left for a speech engine to guess at."""

import re
import tomllib
from functools import cache
from string import ascii_lowercase

from catalog.tables import DATA
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure

_MONEY = re.compile(r"-?R\$ ?(\d{1,3}(?:\.\d{3}){1,3}|\d{1,12})(?:,(\d+))?")
_DATE = re.compile(r"\b(0[1-9]|[12]\d|3[01])/(0[1-9]|1[0-2])/\d{4}\b")
_TIME = re.compile(r"\b([01]?\d|2[0-3])(?:h([0-5]\d)?|:([0-5]\d))\b")
_TIMES = re.compile(r"\b(\d{1,2})x(?= [^\W\d]{2})")
_LABEL = re.compile(r"^\s*(\d{1,3})(?:\.|([a-z])\)) ")
_SERIAL = re.compile(r"\d{4,5}-\d{3,4}|\d{7,}")  # a phone or a code, said digit by digit
_BRAND_OR_METRES = re.compile(r"\b3M\b")
_FIGURE = re.compile(r"(?:(\d+)\.(?=\d+/))?(\d+)(?:/(\d+)|,(\d+))?")
_WRITTEN_UNIT = re.compile(r"[a-zA-Z]+[23]$|\D*$")
_PRONOUNCEABLE = re.compile(r"(?=.{3})(?:[^aeiou\W\d]{1,3}[aeiou]+)+[lmrs]?|unidades?")
_SIGNS = re.compile(r"[^\w\s.,;:?!'-]|_")
_MILLION = 10**6


class Aloud:
    def __init__(self, language: str) -> None:
        self._table = table = tomllib.loads(
            (DATA / "speech" / f"{language}.toml").read_text("utf-8")
        )
        self.words: dict[str, str] = table["words"]
        self._letters = dict(zip(ascii_lowercase, table["letters"].split(), strict=True))
        self._feminine = frozenset(table["feminine"].split())

    def text(self, written: str) -> str:
        """Return it as sentences, one for each of its lines."""
        lines = (self._line(line) for line in written.splitlines())
        return " ".join(line if line[-1] in ".?!:," else f"{line}." for line in lines if line)

    def erp_unit(self, unit: str) -> str:
        """Repeat it and never interpret it: "SACO" is a word, and "SC" is two letters."""
        parts = re.findall(r"\d+|[^\W\d]+", unit.replace("²", "2").replace("³", "3"))
        return " ".join(
            part.lower() if _PRONOUNCEABLE.fullmatch(fold(part)) else self._spelled(part)
            for part in parts
        )

    def figure(self, written: str, noun: str = "") -> str:
        """Say "2,5", "3/4" or "1.1/2" to agree with the noun that follows."""
        return _FIGURE.sub(lambda found: self._figure(found, noun), written)

    def _line(self, line: str) -> str:
        words = self.words
        line = _LABEL.sub(self._label, line)
        line = _MONEY.sub(self._money, line)
        line = _DATE.sub(self._date, line)
        line = _TIME.sub(self._time, line)
        line = _TIMES.sub(lambda found: self._counted(found[1], words["times"]), line)
        for code in (_SERIAL, _BRAND_OR_METRES):
            line = code.sub(lambda found: self._spelled(found[0]), line)
        for short, whole in self._table["shortened"].items():
            line = re.sub(rf"(?i)(?<![\w/]){re.escape(short)}", f"{whole} ", line)
        line = re.sub(r"\d+", lambda found: f" {self._whole(found[0])} ", self._measures(line))
        for sign, word in (("×", "by"), ("=", "comes_to"), ("+", "plus")):
            line = line.replace(sign, f" {words[word]} ")
        line = _SIGNS.sub(" ", re.sub(r" - |[()]", ", ", line))
        line = re.sub(r"[ ,]*([.,;:?!])", r"\1", " ".join(line.split()))
        return line.strip(" ,-") if any(map(str.isalpha, line)) else ""

    def _measures(self, line: str) -> str:
        said, end = "", 0
        for token in tokenize(line):
            if isinstance(token, Measure) and token.start >= end:
                between = line[end : token.start]
                if end and (joint := {"x": "by", "/": "or"}.get(between.strip().lower())):
                    between = self.words[joint]
                elif end and not between.strip():
                    between = ","  # or "20 5" would sound as 25
                said += f"{between} {self._measure(token, line)} "
                end = token.end
        return said + line[end:]

    def _measure(self, measure: Measure, line: str) -> str:
        written = line[measure.start : measure.end]
        if not any(map(str.isnumeric, written)):
            return written
        unit = _WRITTEN_UNIT.findall(written)[0].lstrip("½¼¾")
        name = self._table["units"].get(measure.unit.symbol) if measure.unit else None
        if name and (unit.strip() or '"' in written):
            return self._counted(measure.figure, name)
        # A unit with no name here stays as it is written, and "12 opções" only needs to agree.
        noun = unit.strip() or "".join(re.findall(r"^ (\w+)", line[measure.end :]))
        figure = self.figure(measure.figure, noun if self._is_feminine(noun) else "")
        return f"{figure} {self.erp_unit(unit) if unit.isupper() else unit}"

    def _counted(self, figure: str, name: str) -> str:
        one, _, several = name.partition("|")
        is_one = figure == "1" or bool(re.fullmatch(r"\d+/\d+", figure))
        link = f"{self.words['of']} " if is_one and figure not in ("1", "1/2") else ""
        return f"{self.figure(figure, one)} {link}{one if is_one else several or one}"

    def _figure(self, found: re.Match[str], noun: str) -> str:
        whole, top, below, decimals = found.groups()
        if below:
            before = f"{self._whole(whole, noun)} {self.words['and']} " if whole else ""
            return before + self._fraction(top, below, noun)
        if decimals:
            digits = decimals.lstrip("0")
            zeros = self._spelled("0" * (len(decimals) - len(digits)))
            parts = (self._whole(top), self.words["point"], zeros, digits and self._whole(digits))
            return " ".join(filter(None, parts))
        return self._whole(top, noun)

    def _fraction(self, top: str, below: str, noun: str) -> str:
        if (top, below) == ("1", "2"):
            halves = self.words["half"].split("|")
            return halves[-1] if self._is_feminine(noun) or not noun else halves[0]
        if part := self._table["parts"].get(below):
            return self._counted(top, part)
        return f"{self._whole(top)} {self.words['other_parts'].format(number=self._whole(below))}"

    def _whole(self, digits: str, noun: str = "") -> str:
        if len(digits) > len(str(_MILLION**2)):
            return self._spelled(digits)
        from num2words import num2words  # it loads every language, and few replies are spoken

        said: str = num2words(int(digits), lang=self._table["numbers"]).replace(",", "")
        if noun and noun != self._table["units"]["%"]:
            gender = "before_feminine" if self._is_feminine(noun) else "before_masculine"
            for ending, agreed in self._table[gender].items():
                said = re.sub(rf"{ending}\b", agreed, said)
        return said

    def _is_feminine(self, noun: str) -> bool:
        return bool({noun, noun.removesuffix("s")} & self._feminine)

    def _spelled(self, code: str) -> str:
        signs = (sign for sign in fold(code) if sign.isascii() and sign.isalnum())
        return " ".join(self._letters.get(sign) or self._whole(sign) for sign in signs)

    def _money(self, found: re.Match[str]) -> str:
        reais, decimals = found[1].replace(".", ""), (found[2] or "").ljust(2, "0")
        if decimals[2:].strip("0"):  # a price in fractions of a centavo is not rounded
            return self._counted(f"{reais},{decimals.rstrip('0')}", self.words["reais"])
        centavos, parts = int(decimals[:2]), []
        if int(reais) or not centavos:
            name = self.words["reais"]
            if int(reais) and int(reais) % _MILLION == 0:
                name = f"{self.words['of_millions']} {name.partition('|')[2]}"
            parts.append(self._counted(reais, name))
        if centavos:
            parts.append(self._counted(str(centavos), self.words["centavos"]))
        return f" {self.words['and']} ".join(parts)

    def _date(self, found: re.Match[str]) -> str:
        day = self.words["first_day"] if found[1] == "01" else self._whole(found[1])
        month = self._table["months"].split()[int(found[2]) - 1]
        return self.words["date"].format(day=day, month=month)

    def _time(self, found: re.Match[str]) -> str:
        hours = self._counted(str(int(found[1])), self.words["hours"])
        minutes = (found[2] or found[3] or "").lstrip("0")
        return f"{hours} {self.words['and']} {self._whole(minutes)}" if minutes else hours

    def _label(self, found: re.Match[str]) -> str:
        label = f"{self._whole(found[1])} {self._spelled(found[2] or '')}"
        return f"{self.words['number']} {label}, "


@cache
def aloud(language: str) -> Aloud:
    return Aloud(language)
