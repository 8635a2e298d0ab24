"""Files as customers send them."""

import io

import openpyxl
import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

TABLE = [
    ["Item", "Descrição", "Qtd", "Un"],
    [1, "Cimento CP II 50kg", 10, "sc"],
    [2, "Joelho soldável 25mm", 8, "un"],
    [3, "Martelo unha", 2, "un"],
]
LETTERHEAD = ["Construtora Exemplo Ltda", "Rua das Flores, 120 - Centro", "Cotação nº 45"]
RECEIPT = ["Comprovante de transferência", "Valor: R$ 379,00", "10 cimento", "2 martelo"]


def xlsx(rows, hidden=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for line in hidden:
        book.active.row_dimensions[line].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def pdf(above=(), table=(), below=(), wrap=None, **options):
    """`wrap` is the width past which the second column's text takes another line."""
    style = getSampleStyleSheet()["Normal"]
    cells = [
        [Paragraph(cell, style) if wrap and at == 1 else cell for at, cell in enumerate(row)]
        for row in table
    ]
    widths = [None, wrap, *[None] * (len(table[0]) - 2)] if wrap else None
    grid = [Table(cells, widths, style=[("GRID", (0, 0), (-1, -1), 0.5, "grey")])] if table else []
    first, last = ([Paragraph(line, style) for line in lines] for lines in (above, below))
    SimpleDocTemplate(file := io.BytesIO(), **options).build([*first, *grid, *last])
    return file.getvalue()


def photo(document, *, degrees=0.0, blur=0.0, kind="JPEG"):
    """Return a PDF's first page at 160 dots an inch."""
    picture = pypdfium2.PdfDocument(document)[0].render(scale=160 / 72).to_pil().convert("RGB")
    picture = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    picture.filter(ImageFilter.GaussianBlur(blur)).save(file := io.BytesIO(), kind, quality=60)
    return file.getvalue()


def blank(width, height):
    Image.new("1", (width, height), 1).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
