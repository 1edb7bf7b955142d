"""Play on a Wreckon server with `Client`, or run its matches with `Backend`."""

from .backend import Backend, verify_webhook
from .client import Client, OpenTurn
from .connection import Connection, Refused
from .view import MatchView, merge_patch

__all__ = ["Backend", "Client", "Connection", "MatchView", "OpenTurn", "Refused", "merge_patch",
           "verify_webhook"]
