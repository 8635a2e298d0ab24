"""Why a file's own rules refuse a value, in the owner's language."""

import re

from pydantic_core import ErrorDetails

from balcao.office.forms import REQUIRED

NO_VOICE = "Esta voz ainda não foi instalada. Peça a quem instalou o Balcão."
_BY_TYPE = {
    "missing": REQUIRED,
    "too_short": REQUIRED,
    "string_too_short": REQUIRED,
    "string_too_long": "Use no máximo {max_length} caracteres.",
    "greater_than": "Precisa ser maior que {gt}.",
    "greater_than_equal": "Precisa ser pelo menos {ge}.",
    "less_than": "Precisa ser menor que {lt}.",
    "less_than_equal": "Não pode passar de {le}.",
    "extra_forbidden": "O ajuste “{name}” não existe. Apague a linha dele no arquivo.",
}
# The rules' own messages, which are written for the command line.
_BY_MESSAGE = {
    r"is no valid CPF or CNPJ": "Esta chave não confere. Vale CPF, CNPJ, e-mail, chave aleatória "
    "ou celular, como (31) 91234-5678.",
    r"needs (?:speech_model|piper_voices)": NO_VOICE,
    r"must hold letters": "Escreva com letras.",
    r'"(.*)" is listed twice': "“{}” aparece duas vezes.",
    r'"(.*)" does not name a place': "“{}” não é o nome de um lugar.",
    r"staff_phones needs staff_template": "Para avisar a equipe, informe também o modelo do aviso.",
    r"must be a phone number": "Confira os telefones: cada um precisa do DDD.",
    r'"(.*)" is not a unit': "“{}” não é uma unidade como W, BTU, L ou L/min.",
    r"min is above max": "O mínimo está maior que o máximo.",
    r"give either each or steps": "Preencha “Cada um pede” ou “Faixas”, mas não os dois.",
    r"the steps do not reach max": "As faixas precisam chegar até o máximo.",
    r"every step needs a positive figure": "Cada faixa precisa de um valor maior que zero.",
    r"a condition needs each": "Um caso especial não funciona com faixas.",
    r"default is outside": "O valor presumido precisa ficar entre o mínimo e o máximo.",
    r"a count needs one, many and after": "Em “Mais opções”, preencha o que se conta, o plural "
    "e as palavras depois do número.",
    r"every pack needs": "Cada embalagem precisa de um tamanho maior que zero.",
    r"packs need the unit": "Embalagens só valem para o que se mede em kg ou L.",
    r"pieces need a whole step": "Peças se arredondam em números inteiros.",
    r"only one input may be an area": "Só uma das perguntas pode ser uma área.",
    r"at least one input must have no default": "Ao menos uma pergunta fica sem valor presumido.",
}


def in_portuguese(fault: ErrorDetails) -> str:
    if fault["type"] in _BY_TYPE:
        return _BY_TYPE[fault["type"]].format(name=fault["loc"][-1], **fault.get("ctx", {}))
    matches = ((re.search(pattern, fault["msg"]), text) for pattern, text in _BY_MESSAGE.items())
    reasons = [text.format(*found.groups()) for found, text in matches if found]
    return " ".join(reasons) or "Este valor não serve aqui."
