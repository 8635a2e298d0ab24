"""The routes by which an owner adds, changes and removes staff logins."""

import asyncio

from aiohttp import web
from pydantic import ConfigDict, Field

from balcao.keeper import Keeper
from balcao.office.forms import Edit
from balcao.office.journal import Journal
from balcao.office.saving import FieldsError
from channels.counter.exchange import RefusalError, RequestForm, answer, read_body
from channels.counter.login import Login
from channels.counter.passwords import LONGEST_NAME, SHORTEST_PASSWORD, Access, login_name

SECTION = "Equipe"
_ROLES = {Access.OWNER: "dono", Access.CLERK: "balconista"}


class LoginName(RequestForm):
    model_config = ConfigDict(str_strip_whitespace=False)

    name: str = Field(max_length=200)


class Member(LoginName):
    is_new: bool
    role: Access
    password: str = Field(default="", max_length=1024)  # empty keeps the one that there is


def login_faults(name: str, password: str) -> dict[str, str]:
    faults = {}
    if len(login_name(name)) > LONGEST_NAME or not login_name(name).isprintable():
        faults["name"] = f"Use um nome de até {LONGEST_NAME} letras."
    if len(password) < SHORTEST_PASSWORD:
        faults["password"] = f"A senha precisa de pelo menos {SHORTEST_PASSWORD} caracteres."
    return faults


class Staff:
    """No one removes or demotes their own login, so a shop always keeps an owner."""

    def __init__(self, keeper: Keeper, login: Login) -> None:
        self._lock = keeper.lock
        self._login = login
        self._passwords = keeper.door(keeper.shop.state_dir).passwords
        self._journal = Journal(keeper.shop.state_dir)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/staff", self._list),
            web.post("/api/staff", self._store),
            web.post("/api/staff/remove", self._remove),
        ]

    async def _list(self, request: web.Request) -> web.Response:
        passwords, own = self._passwords, self._login.clerk(request)
        members = [
            {"name": name, "role": passwords.role(name), "is_you": name == own}
            for name in passwords.names()
        ]
        return answer({"members": members, "shared": passwords.has_shared})

    async def _store(self, request: web.Request) -> web.Response:
        member, response = await read_body(request, Member), answer({})
        async with self._lock:
            self._login.require_owner(request)  # two owners may be demoting each other
            name, own = self._passwords.known_as(member.name), self._login.clerk(request)
            if member.is_new and name in self._passwords.names():
                raise FieldsError({"name": "Já existe alguém com este nome."})
            is_own = name == own or not self._login.required
            if is_own and member.role is not Access.OWNER:
                raise RefusalError(409, "O seu próprio acesso precisa ser de dono.")
            edits = await asyncio.to_thread(self._change, name, member)
            self._journal.add(own or name, SECTION, edits)
            if is_own:
                self._login.admit(name, response)
        return response

    def _change(self, name: str, member: Member) -> list[Edit]:
        passwords = self._passwords
        exists = name in passwords.names()
        before = _ROLES[passwords.role(name)] if exists else ""
        edits = [Edit(f"Acesso de {name.title()}", before, _ROLES[member.role])]
        if exists and not member.password:
            passwords.set_role(name, member.role)
        elif faults := login_faults(name, member.password):
            raise FieldsError(faults)
        else:
            passwords.store(name, member.password, member.role)
            edits += [Edit(f"Senha de {name.title()}", "", "(trocada)")] if exists else []
        return [edit for edit in edits if edit.before != edit.after]

    async def _remove(self, request: web.Request) -> web.Response:
        named = await read_body(request, LoginName)
        async with self._lock:
            self._login.require_owner(request)
            name, own = self._passwords.known_as(named.name), self._login.clerk(request)
            if name == own:
                raise RefusalError(409, "Você não pode tirar o seu próprio acesso.")
            if name not in self._passwords.names():
                raise RefusalError(404, "Não há ninguém com este nome.")
            role = _ROLES[self._passwords.role(name)]
            self._passwords.remove(name)
            self._journal.add(own, SECTION, [Edit(f"Acesso de {name.title()}", role, "")])
        return answer({})
