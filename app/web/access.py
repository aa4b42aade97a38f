"""Who may use the site: a known host, its own origin, and the token."""

import hashlib
import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annograph.core.errors import InputError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_COOKIE_SECONDS = 365 * 24 * 3600
_NO_TOKEN = (
    "This site needs its token. Open the address that `annograph serve` printed, which ends in "
    "?token=… Programs send the header Authorization: Bearer TOKEN."
)
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "private, no-cache",
}


class Token:
    """The site's token, in a file that only its owner can read."""

    def __init__(self, home: Path) -> None:
        self._path = home / "site-token"

    def read(self) -> str:
        """Read it anew, so that a renewal also holds for another site on this home."""
        try:
            return self._path.read_text().strip()
        except FileNotFoundError:
            return ""

    def renew(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.unlink(missing_ok=True)
        with open(self._path, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(32))


def host_name(given: str) -> str:
    """Return the name in a host with or without a port, or in a whole address."""
    if given.count(":") > 1 and "[" not in given and "/" not in given:
        return given.lower()
    try:
        return urlsplit(given if "//" in given else f"//{given}").hostname or ""
    except ValueError:
        return ""


class Access:
    """Middleware that refuses every request but those of the site's own users."""

    def __init__(self, app: ASGIApp, token: Token, allowed_hosts: Iterable[str]) -> None:
        self._app, self._token = app, token
        self._named = {host_name(host) for host in allowed_hosts} - set(LOOPBACK)
        if "" in self._named or any("*" in host for host in self._named):
            raise InputError("an allowed host needs one whole name, such as genes.example.org.")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await (answer or self._app)(scope, receive, send_with_headers)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """Return a refusal, the redirect that sets the cookie, or None to let the request in."""
        if host_name(request.headers.get("host", "")) not in {*LOOPBACK, *self._named}:
            advice = "Start it with --allowed-host NAME."
            return _refusal(request, 400, f"This site does not answer under that name. {advice}")
        if self._is_foreign(request):
            return _refusal(request, 403, "This site answers only its own pages.")
        token = self._token.read()
        # Browsers share cookies among the ports of a host, so each site needs its own name.
        cookie = f"annograph-{hashlib.sha256(token.encode()).hexdigest()[:8]}"
        if request.scope.get("method") == "GET" and _is(request.query_params.get("token"), token):
            return _setting_cookie(request, cookie, token)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if _is(request.cookies.get(cookie), token) or (
            scheme.lower() == "bearer" and _is(bearer.strip(), token)
        ):
            return None
        return _refusal(request, 401, _NO_TOKEN)

    def _is_foreign(self, request: HTTPConnection) -> bool:
        """Tell whether another site's page made the request. Following a link is allowed."""
        headers = request.headers
        if (origin := headers.get("origin")) is not None:
            # A proxy may have replaced its public name, in the Host header, by a loopback one.
            proxies = self._named if host_name(headers["host"]) in LOOPBACK else ()
            return origin.partition("://")[2].lower() not in {headers["host"].lower(), *proxies}
        is_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return is_elsewhere and headers.get("sec-fetch-dest") != "document"


def _refusal(request: HTTPConnection, status: int, reason: str) -> Response:
    headers = {"www-authenticate": "Bearer"} if status == 401 else None
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": reason}, status, headers)
    return PlainTextResponse(reason, status, headers)


def _is(given: str | None, token: str) -> bool:
    return bool(token) and secrets.compare_digest((given or "").encode(), token.encode())


def _setting_cookie(request: HTTPConnection, cookie: str, token: str) -> Response:
    url = request.url.remove_query_params("token")
    # A path that starts with two slashes would name another host.
    path = "/" + url.path.lstrip("/\\")
    response = RedirectResponse(f"{path}?{url.query}" if url.query else path, 303)
    is_https = request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(cookie, token, _COOKIE_SECONDS, secure=is_https, httponly=True)
    return response
