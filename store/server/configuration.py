"""The private server's settings and first password."""

import hashlib
import secrets
import shutil
import socket
from pathlib import Path

from annograph.store.server.home import USERNAME, Home, ServerRecord
from annograph.store.server.memory import server_memory

_HASH_ROUNDS = 1024

_BROWSER_STYLE = 'node.Gene {caption: "{symbol}"} ' + " ".join(
    f"node.{label} {{diameter: 80px}}" for label in ("Term", "Substrate", "GeneSet")
)
"""Browser would caption a gene with the start of its long name, and cut other names short."""


def free_port(preferred: int | None = None) -> int:
    """Return a free loopback port, which is `preferred` if that is free."""
    try:
        with socket.create_server(("127.0.0.1", preferred or 0)) as listener:
            return int(listener.getsockname()[1])
    except OSError:
        if not preferred:
            raise
        return free_port()


def write_settings(home: Home, record: ServerRecord, servers: int = 1) -> None:
    """Write neo4j.conf, without which Neo4j would fall back on defaults that report usage."""
    settings = {
        "server.bolt.listen_address": f"127.0.0.1:{record.port or 0}",
        "server.bolt.advertised_address": f"127.0.0.1:{record.port or 0}",
        "server.http.enabled": "false",
        "server.memory.pagecache.size": f"{server_memory(servers).page_cache}m",
    }
    if record.browser_port:
        settings |= _browser_settings(record)
    fixed = Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8")
    varying = "".join(f"{key}={value}\n" for key, value in settings.items())
    (home.neo4j / "conf").mkdir(exist_ok=True)
    (home.neo4j / "conf" / "neo4j.conf").write_text(f"{fixed}\n{varying}", encoding="utf-8")


def _browser_settings(record: ServerRecord) -> dict[str, str]:
    """Return settings that serve Browser, with no HTTP API and no access to other hosts."""
    address = f"127.0.0.1:{record.browser_port}"
    policy = (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
        f"connect-src 'self' ws://127.0.0.1:{record.port} ws://localhost:{record.port}"
    )
    return {
        "server.http.enabled": "true",
        "server.http.listen_address": address,
        "server.http.advertised_address": address,
        "server.http_enabled_modules": "BROWSER",
        "browser.remote_content_hostname_whitelist": "127.0.0.1",
        "browser.post_connect_cmd": f"style {_BROWSER_STYLE}",
        "dbms.security.http_access_control_allow_origin": f"http://{address}",
        "dbms.security.http_static_content_security_policy_header": policy,
    }


def set_password(home: Home, password: str) -> None:
    """Delete Neo4j's users, and write the file from which it creates the initial one.

    This is what `neo4j-admin dbms set-initial-password` writes, without a second Java start.
    """
    for folder in ("databases", "transactions"):
        shutil.rmtree(home.data / folder / "system", ignore_errors=True)
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    (home.data / "dbms").mkdir(parents=True, exist_ok=True)
    entry = f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
    (home.data / "dbms" / "auth.ini").write_text(entry, encoding="ascii")
