"""A few real requests, which between them use each function that has callers, and both secrets."""

import io
import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

import httpx

from rollbook.client import Conflict, Entry, Rollbook, Unauthenticated
from rollbook.client.connection import Connection
from rollbook.client.feed_socket import FeedSocket
from rollbook.client.pace import seq_in
from rollbook.rules.wording import count_of
from rollbook.verify.audit import audit
from rollbook.verify.report import Gap

CAMPAIGN = "rollbook-smoke-test"
"""Used again on each run, since each deletion would leave an entry for good."""

_ROLL = {"system": "three-rule", "actor": "Smoke test", "gimmick": 4}
_TIMEOUT_SECONDS = 30
SECONDS_FOR_A_MESSAGE = 120
"""On AWS a stream lies between a commit and a socket, and its reader may be slow to start."""
SECONDS_FOR_AN_ENDING = 30
_SEE_THE_LOG = "on AWS, see the log of the stack's AnnounceFunction"


class Failed(Exception):
    pass


class SmokeTest:
    """`checks` build on each other, so they run in order and stop at the first to fail."""

    def __init__(self, url: str, admin_token: str, origin: str, campaign: str) -> None:
        self._origin, self._campaign = origin, campaign
        # Few retries: enough for a cold start's hiccup, too few to hide a fault.
        self._admin = Rollbook(
            url, admin_token, self._campaign, timeout=_TIMEOUT_SECONDS, retries=1
        )
        self._browser = httpx.Client(base_url=url.strip(), timeout=_TIMEOUT_SECONDS)
        self._url = url
        self._feed = Connection(url, _TIMEOUT_SECONDS, retries=0, transport=None)
        self._player = self._admin
        self._key_id = ""
        self._idempotency_key = secrets.token_hex(16)
        self._receipt: Entry | None = None
        self._socket: FeedSocket
        self._ended_early: str | None = None

    def checks(self) -> dict[str, Callable[[], str | None]]:
        """Each claim with its check, which may say how far the claim goes."""
        return {
            "The service answers": self._answers,
            "The console and the OpenAPI document are served": self._serves_files,
            "A browser may call": self._allows_browsers,
            "A wrong token is refused": self._refuses_strangers,
            "The admin token opens a campaign and issues a key": self._issues_key,
            "The feed opens a socket": self._opens_socket,
            "A player rolls": self._rolls,
            "The socket is told of the roll": self._tells_of_roll,
            "A retry does not roll again": self._replays,
            "The roll can be found": self._finds_roll,
            "Odds are given": self._gives_odds,
            "A revoked key is refused": self._revokes,
            "Its socket ends": self._ends_socket,
            "The seed is revealed, and the log verifies": self._verifies,
        }

    def close(self) -> None:
        for client in (self._feed, self._player, self._browser, self._admin):
            client.close()

    def _answers(self) -> None:
        _expect(self._admin.health().get("status") == "ok", "its health is not ok")

    def _serves_files(self) -> None:
        for path in ("/", "/v1/openapi.json"):
            status = self._browser.get(path).status_code
            _expect(status == httpx.codes.OK, f"{path} answered {status}")

    def _allows_browsers(self) -> None:
        asking = {
            "Origin": self._origin,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization,idempotency-key",
        }
        answer = self._browser.options(f"/v1/campaigns/{self._campaign}/rolls", headers=asking)
        allowed = answer.headers.get("Access-Control-Allow-Origin")
        _expect(
            answer.is_success and allowed in ("*", self._origin),
            f"{self._origin} is not an allowed origin; name one that is, with --origin",
        )

    def _refuses_strangers(self) -> None:
        with Rollbook(self._url, secrets.token_hex(), self._campaign, retries=1) as stranger:
            _expect_refused(stranger)

    def _issues_key(self) -> None:
        with suppress(Conflict):
            first_key = self._admin.open_campaign("Smoke tests", id=self._campaign)["key"]
            self._admin.revoke_key(first_key["id"])
        key = self._admin.issue_key("Smoke test", "player")
        self._key_id = key["id"]
        self._player = Rollbook(self._url, key["token"], timeout=_TIMEOUT_SECONDS, retries=1)

    def _opens_socket(self) -> None:
        address = self._player.open_feed().get("url", "")
        self._socket = self._feed.open_socket(address)
        opened, _, ended = self._socket.wait(2 * _TIMEOUT_SECONDS)
        host = urlsplit(address).netloc  # The rest holds the ticket.
        _expect(opened, f"no socket opened at {host}: {ended or 'it did not answer'}")

    def _rolls(self) -> None:
        self._receipt = self._player.roll(_ROLL, idempotency_key=self._idempotency_key)
        _expect(self._receipt["explanation"] is not None, "the roll came with no explanation")

    def _tells_of_roll(self) -> None:
        assert self._receipt
        wanted, deadline = self._receipt["seq"], monotonic() + SECONDS_FOR_A_MESSAGE
        while (left := deadline - monotonic()) > 0:
            _, messages, ended = self._socket.wait(left)
            # A later head may be another smoke test's, whose commit shared the message.
            if any((seq_in(each, self._campaign) or 0) >= wanted for each in messages):
                return
            _expect(not ended, f"the socket ended first: {ended}")
        raise Failed(f"no word of entry {wanted} came in {SECONDS_FOR_A_MESSAGE} s; {_SEE_THE_LOG}")

    def _replays(self) -> None:
        again = self._player.roll(_ROLL, idempotency_key=self._idempotency_key)
        _expect(again == self._receipt, "the retry was answered with another entry")

    def _finds_roll(self) -> None:
        found = next(self._admin.rolls(actor="Smoke test", author=self._key_id), None)
        _expect(found == self._receipt, "a search did not give the roll back")

    def _gives_odds(self) -> None:
        chances = [each["probability"] for each in self._admin.odds(_ROLL)["outcomes"].values()]
        _expect(abs(sum(chances) - 1) < 1e-9, "the chances do not add up to 1")

    def _revokes(self) -> None:
        self._ended_early = self._socket.wait(0).ended
        self._admin.revoke_key(self._key_id)
        _expect_refused(self._player)

    def _ends_socket(self) -> None:
        _expect(not self._ended_early, f"it ended while its key was live: {self._ended_early}")
        deadline = monotonic() + SECONDS_FOR_AN_ENDING
        while (left := deadline - monotonic()) > 0:
            if self._socket.wait(left).ended:
                return
        raise Failed(f"it was still open after {SECONDS_FOR_AN_ENDING} s; {_SEE_THE_LOG}")

    def _verifies(self) -> str:
        self._admin.rotate_seeds()
        export = "".join(json.dumps(line) + "\n" for line in self._admin.export())
        report = audit(io.BytesIO(export.encode()), receipts=[dict(self._receipt or {})])
        if report.failure:
            raise Failed(f"entry {report.failure.seq}: {report.failure.reason}")
        # A later roll may be another smoke test's.
        secret = report.gaps.get(Gap.UNREVEALED_SEED)
        if secret and secret.first_seqs[0] <= report.latest_receipt:
            raise Failed(f"the seed of entry {secret.first_seqs[0]} was not revealed")
        redrawn = (
            f"{report.rolls['redrawn']:,} of {count_of(report.rolls['total'], 'roll')} redrawn"
        )
        return f"{redrawn}; unchecked: {', '.join(report.gaps)}"


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def _expect_refused(caller: Rollbook) -> None:
    with suppress(Unauthenticated):
        caller.campaign()
        raise Failed("it was let in")
