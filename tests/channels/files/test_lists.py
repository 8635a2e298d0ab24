"""From a file's bytes to the customer's lines."""

import io
import zipfile
from contextlib import closing

import pypdfium2
import pytest

from balcao.shop import Shop
from channels.files.lists import list_in
from channels.files.opener import Opener
from channels.files.pages import FileError, FileFault, Page, PageLine
from channels.files.settings import FileSettings
from channels.files.worker import open_file
from tests.channels.files.made import LETTERHEAD, RECEIPT, TABLE, blank, pdf, photo, xlsx

LINES = ("10 sc Cimento CP II 50kg", "8 un Joelho soldável 25mm", "2 un Martelo unha")
FOOT = ["Favor fechar o pedido até sexta", "Página 1 de 1"]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    with closing(Shop.open(state=tmp_path_factory.mktemp("state"))) as shop:
        yield shop.assistant.lexicon


def listed(data, lexicon, ocr=False):
    return list_in(open_file(data, 5, ocr=ocr), lexicon)


def delimited(separator, encoding):
    return "\r\n".join(separator.join(map(str, row)) for row in TABLE).encode(encoding)


SAVED = {
    "xlsx": lambda: xlsx([["Cliente:", "Fulano"], [], *TABLE, ["Total", None, 20]]),
    "hidden row": lambda: xlsx([*TABLE, [4, "Trena 5m", 1, "un"]], hidden=[5]),
    "semicolons": lambda: delimited(";", "cp1252"),
    "commas": lambda: delimited(",", "utf-8-sig"),
    "tabs": lambda: delimited("\t", "utf-16"),
    "text": lambda: "\n".join(LINES).encode(),
    "pdf table": lambda: pdf(LETTERHEAD, TABLE, FOOT),
    "wrapped cells": lambda: pdf(LETTERHEAD, TABLE, FOOT, wrap=95),
    "two pages": lambda: pdf(table=TABLE, pagesize=(500, 215)),
    "pdf lines": lambda: pdf([*LETTERHEAD, *LINES, *FOOT]),
}


@pytest.mark.parametrize("kind", SAVED)
def test_every_way_of_saving_gives_the_same_lines(kind, lexicon):
    assert listed(SAVED[kind](), lexicon).lines == LINES


def test_a_decimal_comma_is_no_column_and_a_decimal_point_no_thousand(lexicon):
    assert listed(b"2 fio 2,5mm\n3 fio 1,5mm", lexicon).lines == ("2 fio 2,5mm", "3 fio 1,5mm")
    sheet = xlsx([["Produto", "Qtd", "Un"], ["Areia", 1.125, "m3"]])
    assert listed(sheet, lexicon).lines == ("1,125 m3 Areia",)


def test_an_empty_cell_takes_no_other_figure(lexicon):
    table = [*TABLE, [4, "Trena 5m", "", "un"], [5, "Serrote", 3, "un"]]
    assert listed(pdf(table=table), lexicon).lines[3:] == ("Trena 5m", "3 un Serrote")


@pytest.mark.parametrize(
    "lines",
    [
        RECEIPT,
        ["DANFE", "10 cimento", "2 martelo"],
        ["Prezados,", "venho me candidatar à vaga de vendedor.", "Tenho 5 anos de balcão."],
        ["CIMENTO", "Alta resistência para a sua obra inteira", "50 kg"],
        ["2 pizzas de calabresa", "3 refrigerantes"],
    ],
    ids=lambda lines: lines[0],
)
def test_what_is_no_list(lines, lexicon):
    assert not list_in([Page(tuple(map(PageLine, lines)), is_picture=True)], lexicon)


def test_a_doubtful_line_is_kept_apart(lexicon):
    rows = (
        PageLine("1) 10 cimento"),
        PageLine("2) 8 joelho 25", doubtful=True),
        PageLine("3) 2 martelo"),
    )
    found = list_in([Page(rows, is_picture=True)], lexicon)
    assert (found.lines, found.doubtful) == (("10 cimento", "2 martelo"), ("8 joelho 25",))


def test_quantities_that_count_the_lines_are_doubted_in_a_picture(lexicon):
    rows = tuple(map(PageLine, ("1 cimento 40", "2 martelo 7", "3 serrote 5")))
    assert not list_in([Page(rows, is_picture=True)], lexicon).lines


def zipped(name, size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as it:
        it.writestr(name, bytes(size))
    return file.getvalue()


REFUSED = {
    "pages": (lambda: pdf(["1 cimento"] * 9, pagesize=(300, 170)), FileFault.TOO_LONG),
    "lines": (lambda: b"1 cimento\n" * 3000, FileFault.TOO_LONG),
    "pixels": (lambda: blank(9000, 9000), FileFault.TOO_LARGE),
    "unpacked": (lambda: zipped("xl/a.xml", 51_000_000), FileFault.TOO_LARGE),
    "password": (lambda: pdf(LINES, encrypt="senha"), FileFault.LOCKED),
    "cut pdf": (lambda: pdf(LINES)[:300], FileFault.DAMAGED),
    "docx": (lambda: zipped("word/document.xml", 9), FileFault.UNKNOWN),
    "binary": (lambda: bytes(range(256)), FileFault.UNKNOWN),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_file_past_a_limit_is_refused_with_its_cause(kind):
    make, fault = REFUSED[kind]
    with pytest.raises(FileError) as refusal:
        open_file(make(), 5, ocr=False)
    assert refusal.value.fault is fault


def test_bytes_and_time_are_bounded_and_a_decoders_error_is_a_damaged_file():
    assert Opener(FileSettings(max_megabytes=0.001)).open(b"x" * 2000) is FileFault.TOO_LARGE
    assert Opener(FileSettings(timeout_seconds=0.001)).open(b"2 cal") is FileFault.SLOW
    assert Opener(FileSettings()).open(photo(pdf(LINES))[:900]) is FileFault.DAMAGED


def test_a_scan_that_lies_askew_is_read(lexicon):
    pytest.importorskip("rapidocr", reason="needs the [ocr] extra")
    scan = photo(pdf(table=TABLE, pagesize=(420, 250)), degrees=4, kind="PDF")
    assert not pypdfium2.PdfDocument(scan)[0].get_textpage().count_chars()
    assert [it.lower() for it in listed(scan, lexicon, ocr=True).lines] == list(
        map(str.lower, LINES)
    )
