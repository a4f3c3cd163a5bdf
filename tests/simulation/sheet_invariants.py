"""What must hold of sheets and calls after any run. Each function asserts one promise."""

from collections import Counter

from tests.simulation.history import in_campaign
from tests.simulation.objections import is_forbidden_to_player
from tests.simulation.sheets import as_answered, as_recorded, as_written, fields_of, secret_sides


def a_roll_uses_the_sheets_in_force(history):
    """They are those of the entry before it, and nothing but the numbers is the service's own."""
    for _, before, request, entries in _rolls_written(history):
        for expected, entry in zip(as_recorded(before, request), entries, strict=True):
            recorded = entry["body"]["request"]
            assert recorded.get("sheets") == expected.get("sheets"), entry
            if "sheets" in expected:
                assert {name: recorded.get(name) for name in expected} == expected, entry


def a_secret_side_lands_with_its_exchange(history):
    """In one commit and under one nonce, with its own dice blind."""
    for each, before, request, entries in _rolls_written(history):
        *parts, exchange = entries
        secret = secret_sides(before, request)
        recorded = exchange["body"]["request"]
        assert "exchange" not in recorded, each
        sides = {f"/{place.role}": place.character for place in secret}
        assert recorded.get("secret_sides", {}) == sides, each
        for place, part in zip(secret, parts, strict=True):
            assert _is_blind(part), each
            assert part["body"]["request"]["exchange"] == exchange["seq"], each
            assert recorded[place.role]["rolled"] == part["seq"], each
    for commit in history.commits:
        draws = [entry["body"]["draw"] for entry in commit.entries if entry["kind"] == "roll"]
        assert len({draw["nonce"] for draw in draws}) <= 1, commit
        assert [draw["position"] for draw in draws] == list(range(len(draws))), commit


def a_secret_sheet_is_only_rolled_blind(history):
    for entry, before in zip(history.log, history.states, strict=False):
        used = entry["body"].get("request", {}).get("sheets", {})
        if entry["kind"] == "secret_sheet_set" or any(before.characters[it].secret for it in used):
            assert _is_blind(entry), entry


def a_player_keeps_to_players_roll(history):
    for each, before, request, _ in _rolls_written(history):
        if not (before.is_gm(each.ask.seat.id) or each.ask.path.endswith("/answer")):
            assert not is_forbidden_to_player(before, each.ask.seat.id, request), each


def a_call_is_closed_once(history):
    closed = Counter()
    for entry in history.log:
        body = entry["body"]
        if entry["kind"] == "call_cancelled":
            closed[body["seq"]] += 1
        elif entry["kind"] == "roll" and (call := body["request"].get("call")):
            closed[call] += 1
            assert entry["author"] == history.log[call - 1]["body"]["player"], entry
            assert body["draw"]["nonce_by"] == "client", entry
    assert set(closed.values()) <= {1}, closed
    for each in history.writes:
        if each.ask.path.endswith("/answer") and each.written:
            recorded = each.written[0].entries[-1]["body"]["request"]
            assert each.ask.path == f"entries/{recorded['call']}/answer", each


def no_change_to_a_sheet_is_lost(history):
    for each, character_id in _sheet_writes(history):
        for commit in each.written:
            before = history.state_before(commit).in_play.get(character_id)
            after = history.states[commit.entries[-1]["seq"]].in_play.get(character_id)
            wanted = None if each.ask.method == "DELETE" else as_written(before, each.ask)
            assert wanted == (after and fields_of(after)) != (before and fields_of(before)), each


def a_sheet_is_answered_as_it_was_left(history):
    """By the request's own commit; or if that changed nothing, as it stood while it was asked."""
    for each, character_id in _sheet_writes(history):
        ask, answer = each.ask, each.answer
        if answer.status >= 300:
            continue
        first = history.first_use(ask) if ask.key else each
        assert first, each
        assert (first is not each) == ("Idempotent-Replayed" in answer.headers), each
        states = history.states_during(each)
        if first.written:
            states = [history.states[first.written[0].entries[-1]["seq"]]]
        assert answer.json in [state.shown(character_id, ask.seat.id) for state in states], each


def a_change_is_passed_over_only_if_it_changes_nothing(history):
    for each, character_id in _sheet_writes(history):
        replayed = "Idempotent-Replayed" in each.answer.headers
        if each.answer.status < 300 and not (each.written or replayed):
            states = [*map(history.state_before, each.spent)] or history.states_during(each)
            found = (state.in_play.get(character_id) for state in states)
            assert any(_is_as_asked(character, each.ask) for character in found), each


def the_lists_hold_what_is_open_and_in_play(history):
    """What was there throughout is listed, and what is listed was there at some time."""
    for path, pages in history.readings:
        if path not in ("calls?", "characters?") or not pages:
            continue
        field = "seq" if path == "calls?" else "id"
        listed = [item[field] for page in pages for item in page.answer.json["items"]]
        assert listed == sorted(set(listed)), (path, listed)

        reader = pages[0].ask.seat.id
        first, last = history.states_during(pages[0])[0], history.states_during(pages[-1])[-1]
        throughout = history.states[first.seq : last.seq + 1]
        lists = [_listed(path, reader, state) for state in throughout]
        owed = set.intersection(*lists)
        if pages[-1].answer.json["next"]:  # Its key was withdrawn on the way.
            owed = {each for each in owed if listed and each <= max(listed)}
        assert owed <= set(listed) <= set.union(*lists), (path, listed, lists)
        for page in pages if path == "characters?" else ():
            states = history.states_during(page)
            for item in page.answer.json["items"]:
                assert item in [state.shown(item["id"], reader) for state in states], page


SHEET_INVARIANTS = (
    a_secret_side_lands_with_its_exchange,
    a_roll_uses_the_sheets_in_force,
    a_secret_sheet_is_only_rolled_blind,
    a_player_keeps_to_players_roll,
    a_call_is_closed_once,
    no_change_to_a_sheet_is_lost,
    a_sheet_is_answered_as_it_was_left,
    a_change_is_passed_over_only_if_it_changes_nothing,
    the_lists_hold_what_is_open_and_in_play,
)


def _rolls_written(history):
    """Each roll's exchange, the state before it, what was asked for, and its entries."""
    for each in in_campaign(history.writes):
        for commit in each.written:
            before, body = history.state_before(commit), each.ask.body
            match each.ask.path.split("/"):
                case ["rolls"]:
                    yield each, before, body, commit.entries
                case ["rolls", "batch"]:
                    for request, entry in zip(body["rolls"], commit.entries, strict=True):
                        yield each, history.states[entry["seq"] - 1], request, [entry]
                case ["entries", call, "answer"]:
                    request, _ = as_answered(before, before.body(int(call)), body)
                    yield each, before, request, commit.entries


def _sheet_writes(history):
    for each in history.writes:
        if each.ask.path.startswith("characters/"):
            yield each, each.ask.path.removeprefix("characters/")


def _is_as_asked(character, ask):
    if ask.method == "DELETE":
        return character is None
    return character is not None and fields_of(character) == as_written(character, ask)


def _is_blind(entry):
    return entry["sealed"] and entry["body"]["visibility"] == "blind"


def _listed(path, reader, state):
    if path == "characters?":
        return set(state.in_play)
    return {seq for seq in state.open_calls if state.may_read(reader, seq)}
