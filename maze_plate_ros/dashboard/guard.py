"""Who may use the dashboard. It moves a machine, so other sites in the user's browser may not."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def guard(token: str | None) -> Middleware:
    """Without a token the server is on loopback. With one it is open to a network, and each request must show it."""
    own = socket.gethostname().lower()
    names = {"localhost", own, f"{own.partition('.')[0]}.local"} if token else {"localhost"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if not _is_ours(host, names, any_address=bool(token)):
            raise web.HTTPForbidden(text="This is not a name of this machine. Use the address that the launch printed.")
        if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            raise web.HTTPForbidden(text="Another site may not use the dashboard.")
        cookie = f"maze_plate_{request.url.port}"
        shown = request.query.get("token") or request.cookies.get(cookie, "")
        if token and not secrets.compare_digest(shown.encode(errors="replace"), token.encode()):
            raise web.HTTPForbidden(text="The token is missing or wrong. Use the address that the launch printed.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(HEADERS)
            if token and "token" in request.query:
                response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        return response

    return check


def _is_ours(host: str, names: set[str], any_address: bool) -> bool:
    """A name that someone else controls could be pointed at this machine. An address cannot."""
    try:
        parts = urlsplit(f"//{host}")
        name, _ = parts.hostname or "", parts.port
        if parts.netloc != host or "@" in host:
            return False
        return name in names or ipaddress.ip_address(name).is_loopback or any_address
    except ValueError:
        return False
