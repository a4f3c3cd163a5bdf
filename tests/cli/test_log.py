import re
from urllib.parse import urlencode

import pytest

from rollbook.client.rollbook import Rollbook
from rollbook.service.feed import admit
from tests.cli.party import CLIMB, STRIKE
from tests.cli.shell import IN_MEMORY
from tests.client.wire import after, answering, delivered, request_lost
from tests.support.cast import ATTACK, BRYN, DEFENDED, DRAGON, FROLON, part

pytestmark = IN_MEMORY


def seqs(entries):
    return [entry["seq"] for entry in entries]


def ctrl_c(request, deliver):
    raise KeyboardInterrupt


def test_the_last_twenty_are_shown_oldest_first(shell, gm):
    gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    assert seqs(shell.objects("log")) == list(range(8, 28))
    assert seqs(shell.objects("log --all")) == list(range(1, 28))
    assert seqs(shell.objects("log --actor frolon -n 2")) == [26, 27]
    assert seqs(shell.objects("log --actor frolon --all")) == list(range(3, 28))
    assert "--all" in shell.run("log --actor frolon -n 24").stderr
    assert shell.run("log --actor frolon -n 25").stderr == ""
    assert shell.run("log --actor nobody").output == "No roll matches.\n"


def test_a_line_says_whose_key_it_was_and_what_became_of_it(shell, gm, ana):
    ana.roll(FROLON | {"actor": "GM", "label": "Climb", "visibility": "private"})
    gm.post("entries/4/void", {"reason": "No"}).expect(201)
    gm.roll(FROLON | {"visibility": "blind"})
    roll, _, hidden = shell.text("log -n 3", ROLLBOOK_TOKEN=ana.token).splitlines()
    assert roll.startswith("   #4  2026-03-01 14:00  Climb: GM rolls")
    assert roll.endswith("(by Ana, private, voided by #5)")
    assert hidden == "   #6  2026-03-01 14:00  A sealed roll."
    assert shell.text("log -n 1 --steps") == shell.text("show 6")


def test_a_date_starts_at_the_local_midnight(shell, gm, clock):
    for hours in (9, 2):  # 23:00 on the 1st here, then 01:00; both are the 2nd in UTC.
        clock.sleep(hours * 3600)
        gm.roll(FROLON)
    assert seqs(shell.objects("log --since 2026-03-02")) == [4]
    assert seqs(shell.objects("log --since 2026-03-02T00:00z")) == [3, 4]
    assert shell.one("stats --until 2026-03-02")["covered"] == {"first_seq": 3, "last_seq": 3}
    assert "not a time like" in shell.error("log --since 03/02/2026")


@pytest.mark.parametrize(
    "filters",
    [
        {"actor": " DRAGON"},
        {"actor": "strasse"},
        {"actor": "Bryn"},
        {"actor": "frolon the bold"},
        {"character": "frolon"},
        {"character": "dragon"},
        {"author": "ana"},
        {"system": "Three_Rule"},
        {"outcome": "Defended", "actor": "karl"},
        {"tag": "NIGHT"},
        {"since": "2026-03-01T19:02:00Z", "until": "2026-03-01T19:05:00Z"},
    ],
    ids=str,
)
def test_the_live_feed_is_filtered_as_the_service_filters_the_past(
    shell, gm, ana, ben, clock, monkeypatch, filters
):
    helped = STRIKE["attacker"] | {"helpers": [{"character": "frolon", "trait": "Prowess"}]}

    def play():
        for seat, request in [
            (ana, FROLON | {"actor": "Straße", "tags": ["Night"]}),
            (gm, DEFENDED),
            (gm, ATTACK | {"visibility": "blind", "tags": ["night"]}),
            (gm, part("defender", DRAGON, actor="Wyrm")),
            (ana, part("helper", BRYN)),
            (ana, ATTACK | {"defender": DRAGON | {"helpers": [BRYN]}}),
            (ben, CLIMB),
            (ana, STRIKE | {"attacker": helped}),
        ]:
            clock.sleep(60)
            seat.roll(request)
        gm.post("entries/10/void", {"reason": "Dragon"}).expect(201)
        gm.post("calls", {"calls": [{"request": CLIMB | {"tags": ["night"]}}]}).expect(201)

    filters = {name: ana.id if value == "ana" else value for name, value in filters.items()}
    pauses = [play]

    def pause(seconds):
        if not pauses:
            raise KeyboardInterrupt
        pauses.pop()()
        clock.sleep(seconds)

    monkeypatch.setattr("rollbook.client.connection.sleep", pause)
    flags = [f"--{name}={value}" for name, value in filters.items()]
    followed = shell.objects("log --follow", *flags, exits=130, ROLLBOOK_TOKEN=ana.token)
    assert followed == ana.read_all(f"rolls?order=asc&{urlencode(filters)}") != []


def test_following_neither_skips_nor_repeats_and_outlasts_an_outage(shell, gm):
    rolling = after(lambda: gm.roll(FROLON))
    shell.wire.fates = [*[rolling] * 4, *[request_lost] * 7, delivered, ctrl_c]
    result = shell.run("log -f --memory off", exits=130)
    assert re.findall(r"#(\d+)", result.stdout) == ["1", "2", "3", "4", "5", "6"]
    assert result.stderr == ""


def test_poll_turns_the_socket_off(shell, monkeypatch):
    asked = []
    monkeypatch.setattr(Rollbook, "follow", lambda _, after, socket: asked.append(socket) or [])
    shell.run("log -f"), shell.run("log -f --poll")
    assert asked == [None, False]
    assert "--follow" in shell.error("log --poll")


def test_feed_prints_an_address_whose_ticket_lets_its_key_in(shell, gm):
    address, _, ticket = shell.text("feed").strip().partition("?ticket=")
    assert address == "wss://rollbook.test/v1/feed"
    assert admit(gm.app.service, ticket).key_id == gm.id
    assert shell.one("feed")["expires_at"] == "2026-03-01T19:01:00.000Z"


def test_stats_wait_as_long_as_a_spent_budget_asks(shell, gm):
    spent = '{"code": "rate_limited", "detail": "Too many."}'
    shell.wire.fates = [answering(429, spent, retry_after="42")]
    assert shell.one("stats") == gm.read("stats")
    assert 42 < sum(shell.wire.pauses) < 43


def test_stats_chart_the_faces_that_were_rolled(shell, gm):
    assert "No dice to count." in shell.text("stats")
    entry = gm.roll({"system": "notation", "expression": "60d6+1d20"})
    shown = shell.text("stats")
    for face in range(1, 7):
        count = entry["body"]["dice"][0]["faces"].count(face)
        assert re.search(rf"^  {face} +{count}  █", shown, re.MULTILINE)
    assert "d20: 1 rolled. Too few rolls to say" in shown
    assert shell.one("stats") == gm.read("stats")


def test_stats_lead_on_from_a_stretch_with_nothing_to_count(shell, gm, monkeypatch):
    monkeypatch.setattr("rollbook.service.stats.MAX_EXAMINED", 2)
    gm.post("rolls/batch", {"rolls": [FROLON, *[FROLON | {"visibility": "blind"}] * 2]}).expect(201)
    latest = shell.text("stats")
    assert "No dice to count." in latest
    assert "from #3 to #3" in shell.text(f"stats {re.search(r'--cursor [^;]+', latest)[0]}")


def test_stats_say_when_they_cover_only_a_stretch(shell, gm, monkeypatch):
    monkeypatch.setattr("rollbook.service.stats.MAX_EXAMINED", 2)
    gm.post("rolls/batch", {"rolls": [FROLON] * 3}).expect(201)
    latest = shell.text("stats")
    assert "from #4 to #5" in latest
    assert "from #3 to #3" in shell.text(f"stats {re.search(r'--cursor [^;]+', latest)[0]}")
