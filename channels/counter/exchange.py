"""JSON in and out. Errors are in Portuguese, because the page shows them to staff."""

from collections.abc import Mapping
from decimal import Decimal
from typing import TypeVar

import orjson
from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

_FAULTS = {
    "missing": "é obrigatório",
    "extra_forbidden": "não existe",
    "string_too_short": "está vazio",
    "string_too_long": "passa de {max_length} caracteres",
    "too_short": "está vazio",
    "too_long": "passa de {max_length} itens",
    "greater_than": "precisa ser maior que {gt}",
    "greater_than_equal": "precisa ser pelo menos {ge}",
    "less_than_equal": "não pode passar de {le}",
    "decimal_max_places": "passa de {decimal_places} casas decimais",
}
# The fields that staff fill in, as the page names them. Only a program can get the others wrong.
_LABELS = {
    "address": "Endereço",
    "amount": "Desconto",
    "freight": "Frete",
    "instalments": "Parcelas",
    "label": "Nome",
    "means": "No catálogo está como",
    "name": "Nome",
    "password": "Senha",
    "payment": "Pagamento",
    "percent": "Desconto",
    "phone": "Telefone",
    "quantity": "Quantidade",
    "ref": "Referência",
    "said": "O cliente diz",
    "text": "Texto",
}


class RequestForm(BaseModel):
    """A request's fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


SomeForm = TypeVar("SomeForm", bound=RequestForm)


class RefusalError(Exception):
    """Ends a request with a status and a sentence for the clerk."""

    def __init__(self, status: int, reason: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.headers = headers


def answer(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> web.Response:
    encoded = orjson.dumps(body, default=_exact_text)
    return web.Response(
        body=encoded, status=status, headers=headers, content_type="application/json"
    )


async def read_body(request: web.Request, form: type[SomeForm]) -> SomeForm:
    try:
        return form.model_validate_json(await request.read())
    except ValidationError as error:
        raise _refusal(error) from error


def read_query(request: web.Request, form: type[SomeForm]) -> SomeForm:
    """Unknown parameters are ignored, as is usual in a URL."""
    fields = {name: request.query[name] for name in form.model_fields if name in request.query}
    try:
        return form.model_validate(fields)
    except ValidationError as error:
        raise _refusal(error) from error


def _refusal(error: ValidationError) -> RefusalError:
    first = error.errors()[0]
    if not first["loc"]:
        return RefusalError(400, "O corpo do pedido precisa ser um objeto JSON.")
    fault = _FAULTS.get(first["type"], "não é válido").format_map(first.get("ctx", {}))
    path = list(map(str, first["loc"]))
    label = None if first["type"] == "extra_forbidden" else _LABELS.get(path[-1])
    return RefusalError(400, f"O campo “{label or '.'.join(path)}” {fault}.")


def _exact_text(value: object) -> str:
    if isinstance(value, Decimal):
        return format(value, "f")
    raise TypeError(f"{type(value).__name__} has no JSON form")
