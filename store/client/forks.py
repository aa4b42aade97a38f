"""Fork handlers that keep a child process from using its parent's connections."""

import os
import sys
from typing import Protocol
from weakref import WeakValueDictionary


class Client(Protocol):
    def close(self) -> None: ...

    def reset_after_fork(self) -> None: ...


_clients: WeakValueDictionary[int, Client] = WeakValueDictionary()


def register(client: Client) -> None:
    """Close the client before each fork and reset it in the child, until it is collected."""
    _clients[id(client)] = client


def _live_clients() -> list[Client]:
    # The references are copied in one step, as another thread may be adding to them.
    return [client for reference in _clients.valuerefs() if (client := reference())]


def _before_fork() -> None:
    """Close the idle connections.

    A child's copy of a socket would keep a killed parent's transaction open, with its lock.
    """
    for client in _live_clients():
        client.close()


def _in_child() -> None:
    for client in _live_clients():
        client.reset_after_fork()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
