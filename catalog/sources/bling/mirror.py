"""Bling's products as last read. These types name every field that is kept: none is a cost."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field

from catalog.reading.sheet import Cell, Record, Sheet

_HEADER = (
    *("Código", "Descrição", "Unidade", "Preço", "Estoque"),
    *("Marca", "GTIN", "Situação", "Código pai"),
)


class BlingProduct(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: int
    nome: str | None = None
    codigo: str | None = None
    preco: Decimal | None = None
    saldo: Decimal | None = Field(
        default=None,
        validation_alias=AliasChoices("saldo", AliasPath("estoque", "saldoVirtualTotal")),
    )
    tipo: str | None = "P"
    situacao: str | None = "A"
    formato: str | None = "S"
    pai: int | None = Field(
        default=None,
        validation_alias=AliasChoices(
            "pai", "idProdutoPai", AliasPath("variacao", "produtoPai", "id")
        ),
    )
    # A listing lacks these three. They cost one call for each product.
    unidade: str | None = None
    marca: str | None = None
    gtin: str | None = None
    is_detailed: bool = False

    @property
    def is_active(self) -> bool:
        return self.situacao == "A"

    @property
    def code(self) -> str:
        return (self.codigo or "").strip() or str(self.id)

    def over(self, earlier: "BlingProduct | None", **fields: object) -> "BlingProduct":
        """Return this item, with the earlier one's values for what its answer did not hold."""
        stated = {name: getattr(self, name) for name in self.model_fields_set}
        return (earlier or self).model_copy(update=stated | fields)


class Mirror(BaseModel):
    listed_at: datetime | None = None  # what changed before this is detailed, or marked as not
    items: dict[int, BlingProduct] = {}

    def unread(self) -> list[int]:
        """Return the ids that need a call. Parents go first, as theirs holds their variations."""
        absent = {item.pai for item in self.items.values() if item.pai} - self.items.keys()
        waiting = [item for item in self.items.values() if not item.is_detailed]
        return [*absent, *(item.id for item in sorted(waiting, key=lambda i: i.formato != "V"))]

    def sheet(self) -> Sheet:
        """Return the products as an export would list them, for the same reader."""
        return Sheet("Bling", [Record(1, _HEADER), *self._records()])

    def _records(self) -> Iterator[Record]:
        parents = {item.pai for item in self.items.values()}
        for line, (_, item) in enumerate(sorted(self.items.items()), 2):
            if item.id not in parents and (item.formato == "V" or not item.is_active):
                continue
            cells: list[Cell | None] = [item.code, item.nome, item.unidade, item.preco, item.saldo]
            cells += [item.marca, item.gtin, "Ativo" if item.is_active else "Inativo"]
            cells.append(self.items[item.pai].code if item.pai else "")
            yield Record(line, ["" if cell is None else cell for cell in cells])
