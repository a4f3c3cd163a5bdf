"""What must hold of invites and joins. Each function is one promise, as in invariants.py."""

from collections import Counter

from tests.simulation.invite_model import id_made_by, invite_id, losses

_AS_MADE = ("role", "name", "key", "uses", "made_by")


def an_invite_seats_no_more_than_its_uses(history):
    seated = Counter(_id_in(each) for each in _joins(history) for _ in each.written)
    for used, count in seated.items():
        assert count <= history.moments[-1].invites[used].uses, used


def a_join_lands_only_while_its_invite_is_open(history):
    for each in _joins(history):
        for commit in each.written:
            before = history.moment_before(commit)
            invite, [entry] = before.invites[_id_in(each)], commit.entries
            assert not invite.lapses(before.state), each
            assert not invite.had_expired(each), each
            assert entry["kind"] == ("token_replaced" if invite.key else "key_issued"), each
            assert invite.key in (None, entry["body"]["id"]), each
            seat = entry["body"]["role"], entry["body"]["name"]
            assert seat == (invite.role, _name(history, each)), each


def a_join_and_its_retries_get_one_key_and_one_token(history):
    """That the token works is checked as any other's is, since its holder goes on to use it."""
    tokens = {}
    for each in _joins(history):
        if each.answer.status >= 300:
            continue
        first = each if each.answer.status == 201 else history.first_use(each.ask)
        assert first, each
        assert first.written, each
        assert (first is not each) == ("Idempotent-Replayed" in each.answer.headers), each
        assert _name(history, first) == _name(history, each), each
        [commit], given = first.written, each.answer.json
        [entry] = commit.entries
        assert commit.landed_at <= each.answered_at, each
        assert all(given[field] == entry["body"][field] for field in ("id", "name", "role")), each
        assert given["token"], each
        assert tokens.setdefault(entry["seq"], given["token"]) == given["token"], each
        earliest = history.states_during(each)[0]
        assert not earliest.deleted, each
        assert not losses(earliest, entry), each
        assert not _invite(history, each).had_expired(each), each
    assert len(set(tokens.values())) == len(tokens)


def a_refused_join_has_a_reason(history):
    """If its twin takes the seat, then or later, that the invite is closed is not one."""
    for each in _joins(history):
        if 400 <= each.answer.status < 500:
            problem = each.answer.json
            assert problem.get("reason", problem["code"]) in set(_reasons(history, each)), each


def an_invite_and_its_retries_get_one_code(history):
    """That the code works is checked by those who join with it."""
    codes = {}
    for each in history.writes:
        if each.ask.path != "invites" or each.answer.status >= 300:
            continue
        first = each if each.answer.status == 201 else history.first_use(each.ask)
        assert first, each
        assert (first.ask.path, first.ask.body) == (each.ask.path, each.ask.body), each
        made = [it for twin in history.uses(each.ask) or [each] for it in twin.landed]
        given = each.answer.json
        assert [id_made_by(commit) for commit in made] == [given["id"]], each
        assert invite_id(given["code"]) == given["id"], each
        assert codes.setdefault(given["id"], given["code"]) == given["code"], each


def an_invite_is_shown_as_it_stood(history):
    """So `used` is the number of its joins in the log."""
    for each in history.exchanges:
        if not each.ask.path.startswith("invites") or each.answer.status >= 300:
            continue
        answer, moments = each.answer.json, history.moments_during(each)
        for shown in answer.get("items", [answer]):
            stood = [
                (it.invites[shown["id"]], it.state) for it in moments if shown["id"] in it.invites
            ]
            assert stood, each
            latest, _ = stood[-1]
            assert all(shown[field] == getattr(latest, field) for field in _AS_MADE), each
            assert shown["used"] in {invite.used for invite, _ in stood}, each
            assert shown["state"] in {it for pair in stood for it in _standings(*pair, each)}, each
            assert each.ask.method != "DELETE" or latest.withdrawn, each


def the_list_holds_the_open_invites(history):
    for path, pages in history.readings:
        if path != "invites?" or not pages:
            continue
        items = [item for page in pages for item in page.answer.json["items"]]
        listed = [item["id"] for item in items]
        assert len(listed) == len(set(listed)), listed
        assert all(item["state"] == "open" for item in items), items
        if not pages[-1].answer.json["next"]:
            first, last = history.moments_during(pages[0])[0], history.moments_during(pages[-1])[-1]
            for made in first.invites.keys() - listed:
                assert _standings(last.invites[made], last.state, pages[-1]) != {"open"}, made


def no_code_gets_out(history):
    """Nor does a join's Idempotency-Key, which with the code would give its token."""
    errors = [each.answer.text for each in history.exchanges if each.answer.status >= 400]
    stored = [commit.text for commit in history.world.table.landed]
    everywhere = "\n".join(history.world.log_lines + errors + stored)
    for each in _joins(history):
        assert each.ask.body["code"].split(".")[-1] not in everywhere, each
        assert not each.ask.key or each.ask.key not in everywhere, each


INVITE_INVARIANTS = (
    an_invite_seats_no_more_than_its_uses,
    a_join_lands_only_while_its_invite_is_open,
    a_join_and_its_retries_get_one_key_and_one_token,
    a_refused_join_has_a_reason,
    an_invite_and_its_retries_get_one_code,
    an_invite_is_shown_as_it_stood,
    the_list_holds_the_open_invites,
    no_code_gets_out,
)


def _joins(history):
    return [each for each in history.writes if each.ask.path == "join"]


def _id_in(join):
    return invite_id(join.ask.body["code"])


def _invite(history, join):
    return history.moments[-1].invites[_id_in(join)]


def _name(history, join):
    return _invite(history, join).name or join.ask.body.get("name")


def _reasons(history, join):
    """Each `reason` that would be right, or the `code` of a refusal that has none."""
    moments = history.moments_during(join)
    first = join if join.written else history.first_use(join.ask)
    if moments[-1].state.deleted:
        yield "unauthenticated"
    if not (moments := [it for it in moments if not it.state.deleted]):
        return
    if _invite(history, join).may_have_expired(join):
        yield "invite_expired"
    if not _name(history, join):
        yield "invalid_request"
    if not first:
        yield from moments[-1].invites[_id_in(join)].lapses(moments[-1].state)
    elif _name(history, first) != _name(history, join):
        yield "idempotency_key_reused"
    else:
        yield from losses(moments[-1].state, first.written[0].entries[0])


def _standings(invite, state, exchange):
    """Each `state` that it would be right to show."""
    standings = {reason.removeprefix("invite_") for reason in invite.lapses(state)}
    if not (standings or invite.had_expired(exchange)):
        standings.add("open")
    return standings | {"expired"} if invite.may_have_expired(exchange) else standings
