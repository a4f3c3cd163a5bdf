"""Reading a chat message's data, and the entry that it cites."""

import copy


def dice_in(roll):
    inner = [each for term in roll["terms"] for each in term.get("rolls", [])]
    own = [term for term in roll["terms"] if "results" in term]
    return own + [term for each in inner for term in dice_in(each)]


def faces_in(message):
    return [[die["result"] for die in term["results"]] for term in dice_in(message["rolls"][0])]


def seq_of(message):
    if "flags" in message:
        return message["flags"]["rollbook"]["seq"]
    return dice_in(message["rolls"][0])[0]["options"]["rollbook"]["draws"][0]["seq"]


def entry_of(seat, message):
    return seat.read(f"entries/{seq_of(message)}")


def as_seen_by(user, message):
    return user.run("return api.client().entry(given)", seq_of(message))


def key_of(campaign, name):
    return next(key["id"] for key in campaign.read_all("keys") if key["name"] == name)


def with_roll(message, change):
    rolls = copy.deepcopy(message["rolls"])
    change(rolls[0])
    return {"rolls": rolls}
