from dataclasses import replace

import pytest

from rollbook.service.tokens import FORMER_TOKENS
from tests.support.api import ADMIN_TOKEN, make_app
from tests.support.audit import verified
from tests.support.cast import FROLON
from tests.support.erasing import everything_in
from tests.support.stores import MemoryStore

HOUR = 3600


def why(answer):
    return answer.expect(401).get("reason")


def open_ids(gm):
    return [each["id"] for each in gm.read_all("invites")]


def test_one_link_seats_a_table_and_the_store_holds_no_secret(gm, store):
    invite = gm.make_invite(uses=2)
    assert gm.read()["head"]["seq"] == 2
    ana = gm.seated(gm.join(invite, "Ana", key="anas-own-nonce"))
    assert gm.read_all("invites") == [
        {name: it for name, it in invite.items() if name != "code"} | {"used": 1}
    ]
    ben = gm.seated(gm.join(invite, "Ben"))
    assert why(gm.join(invite, "Cai")) == "invite_spent"
    assert open_ids(gm) == []

    assert ana.roll(FROLON)["body"]["by"] == {"name": "Ana", "role": "player"}
    joins = gm.read_all("entries")[2:4]
    assert [(it["kind"], it["author"], it["body"]["id"]) for it in joins] == [
        ("key_issued", "admin", ana.id),
        ("key_issued", "admin", ben.id),
    ]
    assert verified(gm).entries == 5
    stored = str(everything_in(store)) + str(gm.export())
    for secret in (invite["code"], ana.token, ben.token, "anas-own-nonce"):
        assert secret.rpartition(".")[2] not in stored


def test_a_lost_answer_costs_neither_a_second_invite_nor_a_seat(gm):
    invite = gm.post("invites", {"role": "player"}, key="once").expect(201)
    assert gm.post("invites", {"role": "Player", "uses": "1"}, key="once").expect(200) == invite
    assert open_ids(gm) == [invite["id"]]
    key = gm.join(invite, "Ana", key="k").expect(201)
    again = gm.join(invite, "Ana", key="k")
    assert (again.expect(200), again.headers["Idempotent-Replayed"]) == (key, "true")
    assert replace(gm, token=key["token"]).read()["you"]["name"] == "Ana"


class TestInMemory:
    @pytest.fixture
    def store(self):
        return MemoryStore()

    def test_it_is_for_one_person_and_three_days_by_default(self, gm, clock):
        invite = gm.make_invite()
        assert (invite["uses"], invite["expires_at"]) == (1, "2026-03-04T19:00:00.000Z")
        clock.sleep(72 * HOUR - 0.001)
        assert open_ids(gm) == [invite["id"]]
        gm.join(invite, "Ana", key="k").expect(201)
        gm.join(invite, "Ana", key="k").expect(200)
        clock.sleep(0.001)
        assert why(gm.join(invite, "Ana", key="k")) == "invite_expired"

    def test_an_expired_one_is_refused_and_costs_a_list_nothing(self, gm, clock, store):
        old = [gm.make_invite(hours=1) for _ in range(30)]
        late, soon = gm.make_invite(hours=9), gm.make_invite(hours=2)
        clock.sleep(HOUR + 1)
        assert why(gm.join(old[0], "Ana")) == "invite_expired"
        store.counts.clear()
        assert open_ids(gm) == [soon["id"], late["id"]]
        assert store.counts["reads"] < 10
        assert [it["id"] for it in gm.read_all("invites?limit=1")] == [soon["id"], late["id"]]

    def test_the_invites_name_and_role_are_not_the_joiners_to_choose(self, gm):
        key = gm.join(gm.make_invite("viewer", name="Eli"), "GM").expect(201)
        assert (key["name"], key["role"]) == ("Eli", "viewer")

    def test_a_missing_name_spends_nothing(self, gm):
        invite = gm.make_invite()
        assert gm.join(invite, key="k").expect(422)["errors"][0]["pointer"] == "/name"
        gm.join(invite, "Ana", key="k").expect(201)

    @pytest.mark.parametrize(
        "pasted",
        [" {}\n", "https://dice.example.com/#invite={}", "Join us: <http://x/#invite={}>."],
    )
    def test_a_code_may_be_pasted_with_its_link(self, gm, pasted):
        gm.join({"code": pasted.format(gm.make_invite()["code"])}, "Ana").expect(201)

    def test_a_wrong_code_tells_nothing_and_commits_nothing(self, admin, gm, store):
        code, other = gm.make_invite()["code"], admin.open_campaign("rheged")
        wrong = [
            (gm, code[:-1]),
            (gm, code + "A"),
            (gm, code.replace(".open.", ".named.")),
            (gm, gm.token),
            (gm, "nonsense"),
            (other, code),
            (other, code.replace("hen-ogledd", "rheged")),
            (replace(gm, campaign="nowhere"), code.replace("hen-ogledd", "nowhere")),
        ]
        store.counts.clear()
        answers = [seat.join({"code": it}, "Ana", key="k").expect(401) for seat, it in wrong]
        assert len({(it["code"], it["detail"], it.get("reason")) for it in answers}) == 1
        assert store.counts["commits"] == 0

    def test_fetching_spends_nothing_and_a_code_is_no_token(self, gm):
        invite = gm.make_invite()
        stranger = replace(gm, token=None)
        stranger.get(f"join?code={invite['code']}").expect(405)
        replace(gm, token=invite["code"]).get().expect(401)
        assert open_ids(gm) == [invite["id"]]

    def test_a_join_ignores_whoever_the_caller_was(self, gm, ana):
        body = {"code": gm.make_invite()["code"], "name": "Ben"}
        replace(ana, acting_as="nobody").post("join", body).expect(201)
        assert gm.read("entries/4")["body"]["by"] == {"name": "admin", "role": "gm"}

    def test_idempotency_keys_belong_to_an_invite(self, admin, gm):
        admin.roll(FROLON, key="k")
        first, second = gm.make_invite(uses=3), gm.make_invite()
        keys = [gm.join(each, "Ana", key="k").expect(201) for each in (first, second)]
        assert keys[0]["id"] != keys[1]["id"]
        gm.join(first, "Ben", key="k").expect(422, "idempotency_key_reused")
        assert why(gm.join({"code": first["code"][:-1]}, "Ana", key="k")) is None

    def test_withdrawing_stops_new_joins_and_no_retry(self, gm):
        invite = gm.make_invite(uses=3)
        key = gm.join(invite, "Ana", key="k").expect(201)
        for _ in range(2):
            assert gm.send("DELETE", f"invites/{invite['id']}").expect(200)["state"] == "withdrawn"
        assert why(gm.join(invite, "Ben")) == "invite_withdrawn"
        assert gm.join(invite, "Ana", key="k").expect(200) == key
        assert open_ids(gm) == []
        for unknown in ("x", "%23", "x" * 3000):
            gm.send("DELETE", f"invites/{unknown}").expect(404, "no_such_invite")

    @pytest.mark.parametrize("ending", ["revoked", "replaced", "invited back"])
    def test_a_retry_ends_with_its_token(self, gm, ending):
        invite = gm.make_invite()
        ana = gm.seated(gm.join(invite, "Ana", key="k"))
        end(gm, ana, ending)
        gm.join(invite, "Ana", key="k").expect(401)

    @pytest.mark.parametrize("ending", ["revoked", "replaced", "invited back"])
    def test_invites_go_with_their_makers_token(self, admin, gm, ending):
        other = gm.invite("Co-GM", "gm")
        theirs = [other.make_invite(), replace(admin, acting_as=other.id).make_invite()]
        kept = gm.make_invite()
        end(gm, other, ending)
        assert [why(gm.join(each, "Ana")) for each in theirs] == ["invite_withdrawn"] * 2
        assert open_ids(gm) == [kept["id"]]

    def test_the_admins_invites_go_with_the_admin_token(self, admin, gm, store, clock):
        old = [admin.make_invite(), replace(admin, acting_as=gm.id).make_invite()]
        kept = gm.make_invite()
        later = replace(gm, app=make_app(store, clock=clock, seed=1, admin_token="a-new-one"))
        assert [why(later.join(each, "Ana")) for each in old] == ["invite_withdrawn"] * 2
        assert open_ids(later) == [kept["id"]]
        assert ADMIN_TOKEN not in str(everything_in(store))

    def test_a_lost_device_keeps_its_key_and_private_rolls(self, gm, ana):
        private = ana.roll(FROLON | {"visibility": "private"})["seq"]
        invite = gm.invite_back(ana)
        assert (invite["key"], invite["name"], invite["role"]) == (ana.id, "Ana", "player")
        ana.read()
        back = gm.seated(gm.join(invite, "Somebody else"))
        assert (back.id, back.read()["you"]["name"]) == (ana.id, "Ana")
        assert back.read(f"entries/{private}")["body"]
        assert why(ana.get()) == "token_replaced"
        last = gm.read_all("entries")[-1]
        assert (last["kind"], last["author"]) == ("token_replaced", "admin")
        assert why(gm.join(invite)) == "invite_spent"

    def test_a_gm_who_invites_herself_back_can_retry(self, gm):
        invite = gm.invite_back(gm)
        key = gm.join(invite, key="k").expect(201)
        assert gm.join(invite, key="k").expect(200) == key

    @pytest.mark.parametrize("ending", ["replaced", "invited back"])
    def test_an_old_link_does_not_take_a_seat_that_has_a_new_token(self, gm, ana, ending):
        old = gm.invite_back(ana)
        end(gm, ana, ending)
        assert why(gm.join(old)) == "invite_withdrawn"
        assert open_ids(gm) == []
        assert gm.seated(gm.join(gm.invite_back(ana))).id == ana.id

    def test_a_revoked_key_is_not_invited_back(self, gm, ana):
        invite = gm.invite_back(ana)
        end(gm, ana, "revoked")
        assert why(gm.join(invite)) == "invite_withdrawn"
        gm.post("invites", {"key": ana.id}).expect(409, "key_revoked")

    def test_a_retry_has_its_code_after_the_signing_key_is_replaced(self, gm, store, clock):
        invite = gm.post("invites", {"role": "player"}, key="k").expect(201)
        secrets = f"{'a-new-master-secret' * 2}\n{gm.app.service.vault._read_master_secret()}"
        later = replace(gm, app=make_app(store, clock=clock, seed=1, master_secret=secrets))
        assert later.post("invites", {"role": "player"}, key="k").expect(200) == invite
        later.join(invite, "Ana").expect(201)

    @pytest.mark.parametrize(
        ("body", "pointer"),
        [
            ({}, "/role"),
            ({"role": "king"}, "/role"),
            ({"role": "player", "uses": 0}, "/uses"),
            ({"role": "player", "uses": 101}, "/uses"),
            ({"role": "player", "hours": 0}, "/hours"),
            ({"role": "player", "hours": 721}, "/hours"),
            ({"key": "nobody"}, "/key"),
            ({"key": "admin"}, "/key"),
            ({"key": "nobody", "role": "gm"}, "/role"),
            ({"key": "nobody", "uses": 2}, "/uses"),
            ({"key": "nobody", "name": "Ana"}, "/name"),
        ],
    )
    def test_a_bad_invitation_is_refused_at_its_field(self, gm, body, pointer):
        assert [it["pointer"] for it in gm.post("invites", body).expect(422)["errors"]] == [pointer]

    def test_only_a_token_that_once_was_good_is_told_why_it_is_not(self, gm, ana):
        tokens = [ana.token]
        for _ in range(FORMER_TOKENS + 1):
            tokens.append(gm.post(f"keys/{ana.id}/token").expect(201)["token"])
        reasons = [why(replace(ana, token=each).get()) for each in [tokens[-1][:-1], *tokens[:-1]]]
        assert reasons == [None, None, *["token_replaced"] * FORMER_TOKENS]


def end(gm, seat, how):
    if how == "revoked":
        gm.send("DELETE", f"keys/{seat.id}").expect(200)
    elif how == "replaced":
        gm.post(f"keys/{seat.id}/token").expect(201)
    else:
        gm.join(gm.invite_back(seat)).expect(201)
