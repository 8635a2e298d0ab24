"""Who may use the page: sessions, the limit on attempts, and the rule that demands a login."""

import asyncio
import hashlib
import math
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ConfigDict, Field

from channels.counter.exchange import RefusalError, RequestForm, answer, read_body
from channels.counter.guards import is_api, is_loopback, is_proxied
from channels.counter.passwords import LONGEST_NAME, PASSWORD_VARIABLE, Access, StaffPasswords
from channels.counter.settings import CounterSettings
from channels.counter.site import Site

ATTEMPTS_PER_ADDRESS = 5
ATTEMPTS_IN_ALL = 50
ATTEMPT_WINDOW_SECONDS = 300

_OPEN_ROUTES = ("/api/login", "/api/session")


class LoginRequiredError(ValueError):
    """The page would be within reach of strangers or of real customers, and has no login."""


class Credentials(RequestForm):
    model_config = ConfigDict(str_strip_whitespace=False)

    name: str = Field(default="", max_length=LONGEST_NAME)
    password: str = Field(max_length=1024)


@dataclass(frozen=True, slots=True)
class Session:
    name: str
    password_hash: str  # a changed or removed password ends the session
    expires: float


class Attempts:
    """Counts an attempt before it is checked, so that parallel guesses gain nothing."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._recent: deque[tuple[float, str]] = deque()

    def spend(self, address: str) -> None:
        now = self._clock()
        while self._recent and self._recent[0][0] <= now - ATTEMPT_WINDOW_SECONDS:
            self._recent.popleft()
        own = [when for when, source in self._recent if source == address]
        if len(own) >= ATTEMPTS_PER_ADDRESS:
            raise self._refusal(now - own[0])
        if len(self._recent) >= ATTEMPTS_IN_ALL:
            raise self._refusal(now - self._recent[0][0])
        self._recent.append((now, address))

    def refund(self, address: str) -> None:
        """A right password costs nothing, but does not wipe the wrong ones before it."""
        latest = next((entry for entry in reversed(self._recent) if entry[1] == address), None)
        if latest:
            self._recent.remove(latest)

    @staticmethod
    def _refusal(since_oldest: float) -> RefusalError:
        wait = math.ceil(ATTEMPT_WINDOW_SECONDS - since_oldest)
        reason = f"Muitas tentativas. Tente de novo em {math.ceil(wait / 60)} min."
        return RefusalError(429, reason, {"Retry-After": str(wait)})


@dataclass(slots=True)
class Door:
    """One shop's logins and open sessions. It outlives the page, which new settings rebuild."""

    passwords: StaffPasswords
    sessions: dict[str, Session] = field(default_factory=dict)
    attempts: Attempts = field(default_factory=Attempts)


class Login:
    def __init__(self, settings: CounterSettings, site: Site, door: Door | None = None) -> None:
        self._settings = settings
        self._site = site
        door = door or Door(StaffPasswords(site.state_dir))
        self._passwords, self._sessions = door.passwords, door.sessions
        self._attempts = door.attempts
        # Browsers share cookies between ports, and one machine may serve two shops.
        shop = hashlib.sha256(bytes(site.state_dir.resolve())).hexdigest()[:8]
        self._cookie = f"balcao_{shop}"
        exposure = _exposure(settings, site)
        self._always = self._passwords.configured
        if exposure and not self._always:
            raise LoginRequiredError(
                f"The counter page needs a staff login, because {exposure}. "
                f"Run `balcao password`, or set {PASSWORD_VARIABLE}."
            )

    @property
    def required(self) -> bool:
        return self._always or self._passwords.configured

    def admits(self, request: web.Request) -> bool:
        return not self.required or self._session(request) is not None

    def clerk(self, request: web.Request) -> str:
        """Who is logged in; empty on a page without logins."""
        session = self._session(request)
        return session.name if session else ""

    def is_owner(self, request: web.Request) -> bool:
        """On a page without logins, whoever sits at this computer is the owner."""
        session = self._session(request)
        return self._passwords.role(session.name) is Access.OWNER if session else not self.required

    def require_owner(self, request: web.Request) -> None:
        if not self.is_owner(request):
            raise RefusalError(403, "Só quem entra como dono pode ver e mudar os ajustes.")

    def admit(self, name: str, response: web.Response, password_hash: str | None = None) -> None:
        """Open a session for someone who has just proved, or chosen, this login's password."""
        now, lifetime = time.time(), self._settings.session_hours * 3600
        for ended in [key for key, kept in self._sessions.items() if kept.expires <= now]:
            del self._sessions[ended]
        token = secrets.token_urlsafe(32)
        password_hash = password_hash or self._passwords.current_hash(name) or ""
        self._sessions[token] = Session(name, password_hash, now + lifetime)
        response.set_cookie(
            self._cookie,
            token,
            max_age=math.ceil(lifetime),
            httponly=True,
            samesite="Strict",
            secure=self._settings.behind_https,
        )

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/session", self._describe),
            web.post("/api/login", self._log_in),
            web.post("/api/logout", self._log_out),
        ]

    @web.middleware
    async def staff_only(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if is_api(request):
            # A tunnel aimed at the wrong port would otherwise publish a page that has no login.
            if is_proxied(request) and not self.required:
                raise RefusalError(403, "Por um proxy, só com senha. Rode `balcao password`.")
            if not request.path.endswith(_OPEN_ROUTES) and not self.admits(request):
                raise RefusalError(401, "Entre com a senha da loja.")
        return await handler(request)

    async def _describe(self, request: web.Request) -> web.Response:
        return answer(
            {
                "shop": self._site.name,
                "login_required": self.required,
                "admitted": self.admits(request),
                "clerk": self.clerk(request),
                "owner": self.is_owner(request),
                "demo": self._site.demo,
                "adjustable": self._site.adjustable,
            }
        )

    async def _log_in(self, request: web.Request) -> web.Response:
        typed = await read_body(request, Credentials)
        address = self._address(request)
        self._attempts.spend(address)
        matched = await asyncio.to_thread(self._passwords.verify, typed.name, typed.password)
        if matched is None:
            raise RefusalError(401, "Nome ou senha incorretos.")
        self._attempts.refund(address)
        name = self._passwords.known_as(typed.name)
        response = answer({"clerk": name, "owner": self._passwords.role(name) is Access.OWNER})
        self.admit(name, response, matched)
        return response

    async def _log_out(self, request: web.Request) -> web.Response:
        self._sessions.pop(request.cookies.get(self._cookie, ""), None)
        response = answer({})
        response.del_cookie(self._cookie)
        return response

    def _session(self, request: web.Request) -> Session | None:
        session = self._sessions.get(request.cookies.get(self._cookie, ""))
        if session is None or session.expires <= time.time():
            return None
        unchanged = self._passwords.current_hash(session.name) == session.password_hash
        return session if unchanged else None

    def _address(self, request: web.Request) -> str:
        if self._settings.behind_https and "X-Forwarded-For" in request.headers:
            # Only the last entry is the proxy's own; the client may have written the others.
            return request.headers.getall("X-Forwarded-For")[-1].rpartition(",")[2].strip()
        return request.remote or ""


def _exposure(settings: CounterSettings, site: Site) -> str | None:
    causes = {
        "WhatsApp is configured": site.whatsapp,
        f"it binds to {site.host or 'every address'}": not is_loopback(site.host),
        "[counter] allowed_hosts is set": bool(settings.allowed_hosts),
        "[counter] behind_https is set": settings.behind_https,
    }
    return next((cause for cause, holds in causes.items() if holds), None)
