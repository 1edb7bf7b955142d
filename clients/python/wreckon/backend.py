"""The admin API and the webhook, for the system that runs a game's matches."""

from __future__ import annotations

import base64
import hmac
import http.client
import itertools
import json
import ssl
import time
import uuid
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, cast

from .connection import Json, Refused, split_address

if TYPE_CHECKING:
    from .protocol import MatchAwaiting, MatchEnded, MatchStanding, ResultPage

TIME_OUT_S = 30
MOST_WEBHOOK_AGE_S = 300
PASSING_STATUSES = (502, 503, 504)  # a proxy gives the outer two while the server is away


class Backend:
    """Calls the `--admin` address of a server, or of any node of a fleet.

    Each call rides out restarts and pauses for up to `patience_s`, and then raises OSError or
    Refused. Any thread may use it.
    """

    def __init__(self, addresses: str | Sequence[str], key: str, *,
                 tls: ssl.SSLContext | None = None, patience_s: float = 60) -> None:
        """An address is HOST:PORT, perhaps after http:// or https://."""
        self._addresses = [addresses] if isinstance(addresses, str) else list(addresses)
        self._key = key
        self._tls = tls
        self._patience_s = patience_s

    def call(self, action: str, /, **arguments: Any) -> Json:
        """Any action of the admin API. Returns its answer, or raises Refused."""
        if action == "create" and arguments.get("once") is None:
            arguments["once"] = uuid.uuid4().hex  # so that asking again makes no second match
        give_up_at = time.monotonic() + self._patience_s
        addresses = self._addresses
        for attempt in itertools.count():
            first = attempt % len(addresses)
            try:
                status, answer = self._post(addresses[first], action, arguments)
            except ssl.SSLCertVerificationError:
                raise
            except OSError:
                if time.monotonic() >= give_up_at:
                    raise
            else:
                if status not in PASSING_STATUSES or time.monotonic() >= give_up_at:
                    break
            time.sleep(min(0.05 * attempt, 1))
        self._addresses = addresses[first:] + addresses[:first]
        if status != 200:
            raise Refused(answer.get("code", f"http_{status}"), answer["error"])
        return answer

    def token(self, account: str, name: str | None = None) -> str:
        """What one of your accounts gives to `Client`, to play under its own id."""
        return str(self.call("token", account=account, name=name)["token"])

    def create(self, **setup: Any) -> str:
        """Returns the match's id."""
        return str(self.call("create", **setup)["match"])

    def start(self, match: str) -> None:
        """Does not wait for those who have not come. The AI drives until they do."""
        self.call("start", match=match)

    def end(self, match: str, winners: Sequence[str] | None = None) -> None:
        self.call("end", match=match, winners=winners)

    def match(self, match: str) -> MatchStanding | MatchEnded:
        """How it stands, with no fog, or else its result, if that is all that is kept."""
        return cast("MatchStanding | MatchEnded", self.call("match", match=match))

    def watch(self, match: str | None = None) -> str:
        """A token with which a `Client` may watch this match, or any, private or fogged."""
        return str(self.call("watch", match=match)["token"])

    def results(self, after: str | None = None, limit: int | None = None) -> ResultPage:
        """A page of `results`, oldest first. Give its `next` as `after` for the page after it."""
        return cast("ResultPage", self.call("results", after=after, limit=limit))

    def _post(self, address: str, action: str, arguments: Json) -> tuple[int, Json]:
        scheme, _, host_and_port = address.rstrip("/").rpartition("://")
        host, port = split_address(host_and_port)
        connection = (
            http.client.HTTPSConnection(host, port, timeout=TIME_OUT_S, context=self._tls)
            if scheme == "https" else http.client.HTTPConnection(host, port, TIME_OUT_S))
        try:
            connection.request("POST", f"/{action}", json.dumps(arguments),
                               {"Authorization": f"Bearer {self._key}"})
            response = connection.getresponse()
            body = response.read()
        except http.client.HTTPException as error:
            raise ConnectionError(f"{address} gave no whole HTTP answer: {error!r}") from error
        finally:
            connection.close()
        is_json = response.getheader("Content-Type") == "application/json"
        return response.status, json.loads(body) if is_json else {"error": response.reason}


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, Any]]:
        ...


def verify_webhook(secret: str, headers: Headers, body: bytes) -> MatchEnded | MatchAwaiting:
    """What the server has sent. Raises ValueError if it is forged, changed, or an old copy."""
    fields = {name.lower(): str(value) for name, value in headers.items()}
    sent_at = fields.get("webhook-timestamp", "")
    signed = f"{fields.get('webhook-id')}.{sent_at}.".encode() + body
    key = base64.b64decode(secret.removeprefix("whsec_"))
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    if not any(hmac.compare_digest(signature, expected)
               for signature in fields.get("webhook-signature", "").encode().split()):
        raise ValueError("the webhook's signature is wrong")
    if abs(time.time() - int(sent_at)) > MOST_WEBHOOK_AGE_S:
        raise ValueError("the webhook's timestamp is too far from now")
    return cast("MatchEnded | MatchAwaiting", json.loads(body))
