"""The HTTP client that downloads go through."""

from importlib.metadata import version

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

RETRY = Retry(
    total=5,
    backoff_factor=0.5,
    # Maven Central answers some of a burst of requests with 403.
    status_forcelist=(403, 429, 500, 502, 503, 504),
    raise_on_status=False,
    # A server may ask for an hour, during which the command would seem to hang.
    respect_retry_after_header=False,
)


def http_client() -> requests.Session:
    """Make a session that reuses its connections, and repeats a failed request after a pause."""
    session = requests.Session()
    # Several providers refuse a client that does not name itself.
    session.headers["User-Agent"] = f"annograph/{version('annograph')}"
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=RETRY))
    return session
