"""What must hold after any run. Each function is one promise, and asserts it of a `History`."""

from collections import Counter
from datetime import datetime
from itertools import pairwise
from urllib.parse import parse_qs

from tests.simulation.history import in_campaign
from tests.simulation.invite_model import losses
from tests.simulation.sheets import characters_in
from tests.simulation.table import kind_of
from tests.simulation.world import CAMPAIGN
from tests.support.api import ADMIN_TOKEN, MASTER_SECRET
from tests.support.audit import audited
from tests.support.reference import check_log

_LINKS_OF_CALLS = ("answered_by", "cancelled_by")
"""Whoever reads a call sees these, however hidden the entry that made them."""
_REVEAL, _NOTHING_TO_REVEAL = "seeds/reveal", {"items": []}
_LINKS = ("voided_by", "unsealed_by", "countered_by", "cited_by", *_LINKS_OF_CALLS)


def nothing_signed_is_rewritten(history):
    assert [entry["seq"] for entry in history.log] == list(range(1, len(history.log) + 1))
    assert all(entry["at"] <= later["at"] for entry, later in pairwise(history.log))


def answers_come_in_time(history):
    for each in history.exchanges:
        assert each.answer.status != 500, (each, history.world.log_lines)
        assert each.answered_at - each.asked_at < 10, each
        assert each.answer.status not in (429, 503) or int(each.answer.headers["Retry-After"]) > 0


def a_request_lands_once(history):
    for each in history.writes:
        assert len(each.spent) <= 1, each
        assert len(history.uses(each.ask)) <= 1, history.uses(each.ask)


def a_refusal_writes_nothing(history):
    for each in history.exchanges:
        if 400 <= each.answer.status < 500 and each.spent:
            assert each.answer.status in (401, 410), each
            assert _was_undone(history, each), each


def what_is_answered_was_stored(history):
    for each in history.writes:
        ask, answer = each.ask, each.answer
        if ask.method != "POST" or answer.status >= 300 or answer.json == _NOTHING_TO_REVEAL:
            continue
        if ask.path in ("invites", "join"):  # See invite_invariants.py.
            continue
        first = each if answer.status == 201 else history.first_use(ask)
        assert first, each
        assert first.written, each
        assert (first.ask.path, first.ask.body) == (ask.path, ask.body), each
        assert (first is not each) == ("Idempotent-Replayed" in answer.headers), each
        [commit] = first.written
        assert commit.landed_at <= each.answered_at, each
        given = answer.json.get("key", answer.json)
        if "token" in given:
            assert given["id"] == commit.entries[-1]["body"]["id"], each
            assert (given["token"] is None) == (first is not each), each
        else:
            one = commit.entries[-1 if given.get("kind") == "roll" else 0]
            stored = commit.entries if "items" in given else [one]
            shown = given.get("items", [given])
            assert [entry["hash"] for entry in shown] == [entry["hash"] for entry in stored], each


def a_change_that_is_answered_holds(history):
    """These two are not recorded if they change nothing."""
    for each in history.writes:
        ask, states = each.ask, history.states_during(each)
        if (ask.method, each.answer.status) == ("DELETE", 200) and ask.path.startswith("keys/"):
            assert ask.path.removeprefix("keys/") in states[-1].revoked, each
        if (ask.method, ask.path, each.answer.status) == ("PATCH", "", 200):
            assert any(_has_settings(state, ask.body) for state in states), each


def an_entry_suits_the_campaign_before_it(history):
    for each in in_campaign(history.writes):
        for commit in each.written:
            assert not history.objections(each.ask, history.state_before(commit)), each
            author = "admin" if each.ask.path == _REVEAL else each.ask.seat.id
            assert {entry["author"] for entry in commit.entries} == {author}, each
    for entry, before in zip(history.log, history.states, strict=False):
        if entry["kind"] == "roll":
            body, seed = entry["body"], "hidden" if entry["sealed"] else "public"
            house_rules = before.settings["house_rules"][body["request"]["system"]]
            assert body["draw"]["commitment"] == before.commitments[seed], entry
            assert body["rules"]["house_rules"] == house_rules, entry


def a_refusal_has_a_reason(history):
    """And a request that is in the log is replayed, unless its token is no longer good."""
    for each in in_campaign(history.exchanges):
        if not 400 <= each.answer.status < 500 or each.ask.path == "join":
            continue
        ask, code, states = each.ask, each.answer.json["code"], history.states_during(each)
        first = history.first_use(ask)
        if code == "idempotency_key_reused":
            assert first, each
            assert (first.ask.path, first.ask.body) != (ask.path, ask.body), each
            continue
        if first and each.answer.status not in (401, 410):
            last_unspent = history.state_before(first.spent[0]).seq
            states = [state for state in states if state.seq <= last_unspent]
        if code == "rate_limited":
            if ask.path == _REVEAL and any(map(_is_too_soon_to_reveal, states)):
                continue
            asked = len((ask.body or {}).get("rolls", "1"))
            made = len(_rolls_by(ask.seat.id, history.log[: states[-1].seq])) if states else -asked
            made += _changes_of_nothing(history, ask.seat.id, by=each.answered_at)
            assert made + asked > history.rolls_a_minute, each
        else:
            assert any(code in history.objections(ask, state) for state in states), each


def a_read_needs_a_token_that_works(history):
    for each in in_campaign(history.exchanges):
        if (each.ask.method, each.answer.status) == ("GET", 200):
            assert not all(history.objections(each.ask, it) for it in history.states_during(each))


def seeds_are_revealed_once_for_what_was_rolled(history):
    for each in history.writes:
        if each.ask.path != _REVEAL:
            continue
        for commit in each.written:
            before = history.state_before(commit)
            assert _has_rolls_to_reveal(before), each
            assert not _is_too_soon_to_reveal(before), each
        if each.answer.json == _NOTHING_TO_REVEAL:
            first = history.first_use(each.ask) or each
            states = [history.state_before(it) for it in first.spent] or history.states_during(each)
            assert not all(map(_has_rolls_to_reveal, states)), each


def a_lost_race_draws_the_same_dice(history):
    drawn = {}
    for number, each in enumerate(history.writes):
        request = (each.ask.key or number, str(each.ask.body))
        for commit in each.commits:
            bodies = [entry["body"] for entry in commit.entries if entry["kind"] == "roll"]
            sheets = str([body["request"].get("sheets") for body in bodies])
            for body in bodies:
                draw = body["draw"]
                under = (draw["position"], draw["commitment"], str(body["rules"]), sheets)
                dice = (draw["nonce"], body["dice"])
                assert drawn.setdefault((request, under), dice) == dice, each


def players_keep_to_their_rate(history):
    for key_id, role in history.states[-1].roles.items():
        times = [datetime.fromisoformat(roll["at"]) for roll in _rolls_by(key_id, history.log)]
        for first, excess in zip(times, times[history.rolls_a_minute :], strict=False):
            # A minute, less what the clocks may differ by.
            assert role == "gm" or (excess - first).total_seconds() > 50, key_id


def paging_neither_skips_nor_repeats(history):
    for path, pages in history.readings:
        if not pages or path in ("calls?", "characters?", "invites?"):  # These also shrink.
            continue
        field = "id" if path == "keys?" else "seq"
        listed = [item[field] for page in pages for item in page.answer.json["items"]]
        descending = path.startswith("rolls") and "order=asc" not in path
        assert listed == sorted(set(listed), reverse=descending), (path, listed)

        reader = pages[0].ask.seat.id
        owed = _list(path, reader, history.states_during(pages[0])[0])
        allowed = _list(path, reader, history.states_during(pages[-1])[-1])
        if field == "seq" and listed:  # What came while reading leaves no holes either.
            there_by_then = history.states_during(pages[0])[0].seq
            owed |= {seq for seq in allowed if there_by_then < seq <= max(listed)} - _sealed(
                history
            )
        if pages[-1].answer.json["next"]:  # Its key was withdrawn on the way.
            owed = {each for each in owed if listed and min(listed) <= each <= max(listed)}
        assert owed <= set(listed) <= allowed, (path, owed, listed, allowed)


def readers_see_what_they_may(history):
    for page in _pages_of_entries(history):
        first, last = (history.states_during(page)[end] for end in (0, -1))
        reader = page.ask.seat.id
        for entry in page.answer.json["items"]:
            seq, stored = entry["seq"], history.log[entry["seq"] - 1]
            assert entry["hash"] == stored["hash"], page
            assert entry["body"] in (None, stored["body"]), page
            assert last.may_read(reader, seq) if entry["body"] else not first.may_read(reader, seq)
            for link in filter(entry.get, _LINKS):
                always_shown = link in _LINKS_OF_CALLS and entry["body"]
                assert always_shown or last.may_read(reader, entry[link]), page


def an_entry_is_shown_with_its_links(history):
    for page in _pages_of_entries(history):
        states, reader = history.states_during(page), page.ask.seat.id
        shown = {entry["seq"]: entry for entry in page.answer.json["items"]}
        for (seq, link), by in states[0].links.items():
            if seq in shown and all(it.links.get((seq, link)) == by for it in states):
                assert shown[seq][link] == by or not states[0].may_read(reader, by), page


def the_export_is_the_log_and_verifies(history):
    first, *entries = export = history.export()
    assert [entry["hash"] for entry in entries] == [entry["hash"] for entry in history.log]
    links = {(each["seq"], link): each[link] for each in entries for link in _LINKS if each[link]}
    assert links == history.states[-1].links
    assert check_log(entries, first["jwks"]) == Counter(each["kind"] for each in entries)["roll"]
    assert audited(export).failure is None


def a_players_export_verifies(history):
    last = history.states[-1]
    players = [
        key_id for key_id in last.roles if not (last.is_gm(key_id) or key_id in last.revoked)
    ]
    for key_id in players[:1]:
        assert audited(history.export(key_id)).failure is None


def no_secret_gets_out(history):
    errors = [each.answer.text for each in history.exchanges if each.answer.status >= 400]
    outside = "\n".join(history.world.log_lines + errors)
    stored = "\n".join(commit.text for commit in history.world.table.landed)
    for secret in (MASTER_SECRET, ADMIN_TOKEN, *(each.split(".")[-1] for each in history.tokens)):
        assert secret not in stored
        assert secret not in outside
    for place, commit in enumerate(history.commits):
        for seed in filter(None, (entry["body"].get("seed") for entry in commit.entries)):
            assert seed not in outside
            assert not any(seed in earlier.text for earlier in history.commits[:place])


def a_commit_is_whole_and_conditional(history):
    for each in in_campaign(history.writes):
        for commit in each.written:
            put = {kind_of(change.address) for change in commit.changes if change.data is not None}
            assert put >= {"entry", "head", "request"}, commit
            assert all(change.expected_version is not None for change in commit.changes), commit
            checked = {change.address.sort for change in commit.changes}
            assert each.ask.seat.id == "admin" or f"key#{each.ask.seat.id}" in checked, commit


def a_campaign_opens_once(history):
    openings = [each for each in history.writes if each.ask.path == "/v1/campaigns"]
    opened = Counter(each.ask.body["id"] for each in openings if each.written)
    assert opened[CAMPAIGN] == max(opened.values()) == 1
    for each in openings:
        assert each.answer.status in (201, 503) or opened[each.ask.body["id"]], each


INVARIANTS = (
    nothing_signed_is_rewritten,
    answers_come_in_time,
    a_request_lands_once,
    a_refusal_writes_nothing,
    what_is_answered_was_stored,
    a_change_that_is_answered_holds,
    an_entry_suits_the_campaign_before_it,
    a_refusal_has_a_reason,
    a_read_needs_a_token_that_works,
    seeds_are_revealed_once_for_what_was_rolled,
    a_lost_race_draws_the_same_dice,
    players_keep_to_their_rate,
    a_campaign_opens_once,
    paging_neither_skips_nor_repeats,
    readers_see_what_they_may,
    an_entry_is_shown_with_its_links,
    no_secret_gets_out,
    a_commit_is_whole_and_conditional,
)
"""All but those of the export, which a deleted campaign does not have."""


def _pages_of_entries(history):
    lists = (it for it in history.readings if it.path.startswith(("entries", "rolls", "calls")))
    return [page for reading in lists for page in reading.pages]


def _was_undone(history, exchange):
    """Its commit went unanswered, and what that stored had gone when it looked again."""
    [commit], last = exchange.spent, history.states_during(exchange)[-1]
    if commit.landed_at > exchange.answered_at:
        return False
    return last.deleted or (exchange.ask.path == "join" and bool(losses(last, commit.entries[0])))


def _has_rolls_to_reveal(state):
    kinds = [entry["kind"] for entry in state.log[: state.seq]]
    return [kind for kind in kinds if kind in ("roll", "seed_revealed")][-1:] == ["roll"]


def _is_too_soon_to_reveal(state):
    """An evening here lasts less than a minute."""
    rotated = any(entry["kind"] == "seed_revealed" for entry in state.log[: state.seq])
    return rotated and _has_rolls_to_reveal(state)


def _has_settings(state, change):
    doubles = state.settings["house_rules"]["three-rule"]["doubles"]
    in_force = {
        "house_rules": {"three-rule": {"doubles": doubles}},
        "players_enter_faces": state.settings["players_enter_faces"],
        "players_roll": state.players_roll,
    }
    return in_force | change == in_force


def _rolls_by(key_id, log):
    """As the rate counts them: a change to a sheet is one, and a secret side is not."""
    return [
        entry
        for entry in log
        if entry["author"] == key_id
        and entry["kind"] in ("roll", "character_set")
        and "exchange" not in entry["body"].get("request", {})
    ]


def _changes_of_nothing(history, key_id, by):
    """They count towards the rate, though the log does not show them."""
    spent = (it for each in history.writes if each.ask.seat.id == key_id for it in each.spent)
    return sum(not commit.entries and commit.landed_at <= by for commit in spent)


def _sealed(history):
    return {entry["seq"] for entry in history.log if entry["sealed"]}


def _list(path, reader, state):
    """What a list holds in `state`, by id or by `seq`."""
    noun, query = path.split("?")
    query = parse_qs(query)
    log = state.log[: state.seq]
    if noun == "keys":
        return set(state.roles) - {"admin"}
    if noun == "entries":
        return {entry["seq"] for entry in log[int(query.get("after", "0")[0]) :]}
    rolls = {entry["seq"]: entry["body"]["request"] for entry in log if entry["kind"] == "roll"}
    if "character" in query:
        found = (seq for seq in rolls if query["character"][0] in characters_in(state, seq))
    elif "actor" in query:
        found = (seq for seq, request in rolls.items() if [request.get("actor")] == query["actor"])
    else:
        return set(rolls)
    return {seq for seq in found if state.may_read(reader, seq)}
