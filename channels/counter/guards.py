"""What every request passes first: Host and Origin checks, and the browser's security policy."""

import ipaddress
import logging

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from channels.counter.exchange import RefusalError, answer
from channels.counter.settings import CounterSettings

log = logging.getLogger(__name__)

_CONTENT_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "media-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser then refuses to parse any string as HTML, whatever a script tries.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
_HTTP_FAULTS = {
    404: "Este endereço não existe.",
    405: "Este endereço não aceita esse método.",
    413: "O texto enviado é grande demais.",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def is_proxied(request: web.Request) -> bool:
    return any(name in request.headers for name in _PROXY_HEADERS)


async def add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_SECURITY_HEADERS)
    # Files are checked again at each load, so that an upgrade shows at once.
    response.headers["Cache-Control"] = "no-store" if is_api(request) else "no-cache"


def is_api(request: web.Request) -> bool:
    """Under any path prefix, so that mounting the page elsewhere drops no guard."""
    return "/api/" in request.path


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RefusalError as refusal:
        return _refused(request, refusal)
    except web.HTTPClientError as fault:
        reason = _HTTP_FAULTS.get(fault.status, "O servidor não entendeu este pedido.")
        return _refused(request, RefusalError(fault.status, reason))
    except Exception:
        log.exception("The counter page failed on %s %s", request.method, request.path)
        reason = "O servidor falhou. O motivo está no log do Balcão."
        return _refused(request, RefusalError(500, reason))


def _refused(request: web.Request, refusal: RefusalError) -> web.Response:
    """A person who follows a link gets the sentence, and a script gets JSON."""
    if "text/html" in request.headers.get("Accept", ""):
        return web.Response(text=str(refusal), status=refusal.status, headers=refusal.headers)
    return answer({"error": str(refusal)}, refusal.status, refusal.headers)


def own_site_only(settings: CounterSettings) -> Middleware:
    """Stops other sites, open in a clerk's browser, from reaching the page through it."""
    names = {"localhost", *(name.lower() for name in settings.allowed_hosts)}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        _check_host(request, names)
        if is_api(request):
            _check_origin(request)
        # No form on another site can send either type.
        kind = "octet-stream" if request.path.endswith("/upload") else "json"
        if request.method == "POST" and request.content_type != f"application/{kind}":
            raise RefusalError(415, f"Envie o corpo como application/{kind}.")
        return await handler(request)

    return guard


def _check_host(request: web.Request, names: set[str]) -> None:
    """DNS rebinding needs a name, so an IP address is always safe."""
    try:
        host = URL(f"//{request.host}").host or ""
    except ValueError:
        host = ""
    if host not in names and _address(host) is None:
        raise RefusalError(
            403, "Endereço não autorizado. Inclua-o em allowed_hosts, na seção [counter]."
        )


def _check_origin(request: web.Request) -> None:
    origin = request.headers.get("Origin")
    own = {f"{scheme}://{request.host}".lower() for scheme in ("http", "https")}
    foreign_origin = origin is not None and origin.lower() not in own
    if foreign_origin or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        raise RefusalError(403, "Pedido vindo de outro site.")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
