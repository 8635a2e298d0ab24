"""A stored quote or order as a PDF. Import this only when one is wanted: reportlab is slow to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

import segno
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    Flowable,
    Image,
    KeepTogether,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)
from unidecode import unidecode

from agent.assistant import Assistant
from agent.replies.amounts import AmountWords
from agent.replies.chat import ChatRenderer
from agent.replies.formats import count, money
from agent.replies.phrasing import Phrasing, echo
from sales.life import Status
from sales.sale import Sale, SaleLine
from sales.terms import Terms

MARGIN = 16 * mm
WIDTH = A4[0] - 2 * MARGIN - 12  # a frame pads each side by six points
_GREY, _RULE, _SHADE = HexColor("#555555"), HexColor("#cccccc"), HexColor("#eeeeee")
_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9.5, leading=13)
_BOLD = ParagraphStyle("bold", _BODY, fontName="Helvetica-Bold")
_SMALL = ParagraphStyle("small", _BODY, fontSize=8, leading=11, textColor=_GREY)
_TITLE = ParagraphStyle("title", _BOLD, fontSize=15, leading=20)
_HEADINGS = ("number", "code", "product", "quantity", "price", "total")
_COLUMNS = [share * WIDTH for share in (0.06, 0.13, 0.39, 0.13, 0.14, 0.15)]


def pdf_of(sale: Sale, assistant: Assistant) -> bytes:
    phrasing = assistant.phrasing_for(sale.conversation)
    return render_pdf(sale, assistant.rules.terms, phrasing, assistant.shop_name)


def render_pdf(sale: Sale, terms: Terms, phrasing: Phrasing, shop_name: str = "") -> bytes:
    sheet, out = _Sheet(sale, terms, phrasing, terms.shop.name or shop_name), BytesIO()
    margins: dict[str, Any] = {
        f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")
    }
    document = SimpleDocTemplate(out, pagesize=A4, title=sheet.title, author=sheet.shop, **margins)
    document.build(list(sheet.parts()), onFirstPage=sheet.foot, onLaterPages=sheet.foot)
    return out.getvalue()


def _printable(text: str) -> str:
    """The built-in fonts hold only Western European letters."""
    return "".join(char if char.encode("cp1252", "ignore") else unidecode(char) for char in text)


def _text(words: str, style: ParagraphStyle = _BODY, *, right: bool = False) -> Paragraph:
    style = ParagraphStyle("right", style, alignment=TA_RIGHT) if right else style
    return Paragraph(escape(_printable(words.strip())), style)


def _texts(
    lines: Iterable[str], style: ParagraphStyle = _BODY, *, right: bool = False
) -> list[Flowable]:
    return [_text(line, style, right=right) for line in lines if line]


def _side_by_side(left: list[Flowable], right: list[Flowable], share: float) -> Table:
    flush = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT")]
    style: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), *flush]
    return Table([[left, right]], [share * WIDTH, (1 - share) * WIDTH], style=style)


class _Sheet:
    def __init__(self, sale: Sale, terms: Terms, phrasing: Phrasing, shop: str) -> None:
        self._sale, self._terms, self._phrasing = sale, terms, phrasing
        self._say, self._words = phrasing.wording.say, AmountWords(phrasing.wording)
        self.shop = shop
        self.title = self._say("pdf.order" if sale.is_order else "pdf.quote", ref=sale.ref)

    def parts(self) -> Iterator[Flowable]:
        sale, words, gap = self._sale, self._words, Spacer(0, 5 * mm)
        yield from (self._head(), gap, *_texts(words.details(sale)), gap, self._lines(), gap)
        sums = [
            *_texts(words.working(sale), right=True),
            _text(words.total(sale), _TITLE, right=True),
            *_texts(words.conditions(sale), right=True),
        ]
        yield from (KeepTogether(sums), gap)
        if sale.due_pix:
            yield from (KeepTogether(self._pix()), gap)
        yield KeepTogether(self._small_print())

    def foot(self, canvas: Canvas, _: object) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.setFillColor(_GREY)
        page = self._say("pdf.page", title=self.title, page=canvas.getPageNumber())
        canvas.drawCentredString(A4[0] / 2, MARGIN / 2, _printable(page))

    def _head(self) -> Table:
        seller, sale, say = self._terms.shop, self._sale, self._say
        tax_id = seller.cnpj and say("pdf.cnpj", cnpj=seller.cnpj)
        contact = " · ".join(filter(None, (seller.phone, seller.email)))
        about = _texts((seller.legal_name, tax_id, seller.address, contact), _SMALL)
        dated = say("pdf.issued", date=f"{self._phrasing.now:%d/%m/%Y}")
        state = "" if sale.status is Status.OFFERED else say(f"pdf.{sale.status}")
        return _side_by_side(
            [_text(self.shop, _TITLE), *about],
            [_text(self.title, _TITLE, right=True), *_texts((dated, state), right=True)],
            0.6,
        )

    def _lines(self) -> Table:
        headings = [
            _text(self._say(f"pdf.{name}"), _BOLD, right=at > _HEADINGS.index("product"))
            for at, name in enumerate(_HEADINGS)
        ]
        rows = [self._row(place, line) for place, line in enumerate(self._sale.lines)]
        style: list[Any] = [
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("BACKGROUND", (0, 0), (-1, 0), _SHADE),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, _RULE),
        ]
        return Table([headings, *rows], _COLUMNS, style=style, repeatRows=1)

    def _row(self, place: int, line: SaleLine) -> list[Any]:
        number, row = _text(str(place + 1)), line.offered
        if row is None:
            left_out = self._say("pdf.left_out", words=echo(line.asked.phrase))
            return [number, "", _text(left_out), "", "", ""]
        notes = list(ChatRenderer(self._phrasing).notes(place, replace(line.filled, assumed=False)))
        if row.assumed and not self._sale.is_order:
            notes.append(self._say("pdf.assumed"))
        figures = (f"{count(row.quantity)} {row.unit}", money(row.price), money(row.total))
        product = [_text(row.name), *_texts(notes, _SMALL)]
        return [number, _text(row.sku, _SMALL), product, *_texts(figures, right=True)]

    def _pix(self) -> list[Flowable]:
        code, picture = self._sale.due_pix, BytesIO()
        segno.make_qr(code, error="m").save(picture, kind="png", scale=8)
        picture.seek(0)
        # On one line, so that a copy of it holds no line break.
        size = min(8, (WIDTH - 2) / stringWidth(code, "Helvetica", 1))
        how = [Spacer(0, 4 * mm), _text(self._say("pdf.pix"), _BOLD), _text(self._say("pdf.scan"))]
        return [
            _side_by_side([Image(picture, 42 * mm, 42 * mm)], how, 0.26),
            _text(code, ParagraphStyle("code", _BODY, fontSize=size)),
        ]

    def _small_print(self) -> list[Flowable]:
        terms, sale, say = self._terms, self._sale, self._say
        lines = []
        if terms.payment and not sale.is_order:
            lines.append(
                f"{say('terms.payments')} {'; '.join(map(self._words.payment, terms.payment))}."
            )
        if sale.checkout.handover is None:
            lines.append(say("pdf.no_freight"))
        lines += [terms.shop.note, "" if sale.is_from_counter else say("pdf.withdrawal")]
        return _texts([*lines, say("pdf.not_fiscal")], _SMALL)
