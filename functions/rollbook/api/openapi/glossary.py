"""What the fields mean, where their own types do not say."""

from rollbook.inputs.model import Json

_WORDS = {
    "actor": "Who rolls.",
    "body_hash": "The SHA-256 of the body in RFC 8785 form, in hex.",
    "can_defend": "Whether the sheet has a `defends_with`.",
    "commitments": "The SHA-256 of each secret seed, in hex.",
    "consequence": "The stake that was declared for this outcome.",
    "defends_with": "The trait that it defends with in pip combat.",
    "fraction": "Exact: `a/b` in lowest terms.",
    "games": "The systems that the console offers, in order. It binds no request. In an entry it "
    "is left out while it is `three-rule`, `pip-combat` and `notation`.",
    "house_rules": "By system, then by house rule.",
    "inputs": "The numbers that the game takes, by name.",
    "issued_at": "`null` for the admin.",
    "kid": "The RFC 7638 thumbprint of the signing key.",
    "label": "What the roll is for.",
    "limit": "The most items on a page. A page may be shorter and still not be the last.",
    "next": "The `cursor` of the next page. Only `null` ends the list.",
    "pips": "The trait's rating: a die at or under it succeeds.",
    "player": "The id of the key that plays this character.",
    "players_enter_faces": "Whether a `player` may enter physical dice.",
    "players_roll": "What a `player` may roll. In an entry it is left out while it is `anything`.",
    "pool": "How many dice.",
    "reader": "In a private body, the id of the key that may read it besides the GM.",
    "revoked_at": "`null` while the key is live.",
    "rolled": "The `seq` of the part that was cited.",
    "salt": "16 random bytes in hex, so that a sealed body cannot be guessed from its hash.",
    "secret": "Whether the sheet is for GMs and auditors alone.",
    "seq": "An entry's place in the log, from 1 and without gaps.",
    "shared_with": "A second reader of a private counterattack: the reader of the attack.",
    "sheet": "The `seq` of the entry that holds the character's values.",
    "stakes": "What will follow from each outcome, as text that is fixed before the dice are "
    "drawn. The text for the actual outcome becomes `result.consequence`.",
    "tags": "Words by which to find the roll later. Repeats are dropped.",
    "trait": "The name of the trait that `pips` rates. It is shown, and has no effect.",
    "visibility": "`private` is for the roller and the GM, `blind` for the GM alone.",
}
"""For a field of this name anywhere, unless it has a description of its own."""

_FIELDS = {
    "Entry": {
        "format": "The version of the proof format.",
        "campaign": "The campaign's id.",
        "kind": "What happened. It decides the shape of `body`.",
        "at": "When it was written: RFC 3339, in UTC and to the millisecond. It is never earlier "
        "than the time of the entry before.",
        "author": "The id of the key that wrote it.",
        "sealed": "Whether it was written hidden. Unsealing does not change this.",
        "prev": "The `hash` of the entry before, or 64 zeros in the first entry.",
        "hash": "The SHA-256 of the header in RFC 8785 form, in hex.",
        "signature": "The Ed25519 signature of the same bytes, in base64url.",
        "body": "What happened. It is `null` for a caller who may not read it.",
        "explanation": "The body in plain words. It is `null` when `body` is. Not signed.",
    },
    "EntryExplanation": {
        "summary": "What happened, in one line that suits a chat message.",
        "steps": "How the result was reached, rule by rule.",
        "marks": "By group of dice, a list of marks for each die.",
    },
    "DiceGroup": {
        "group": "Whose dice, as `pool` or `attacker.helper.0`; in notation, the term's number.",
        "faces": "In the order drawn.",
        "source": "Whether the service drew them or the caller entered them.",
        "fate": "There, and true, for Fate dice, whose faces run from -1 to 1.",
    },
    "DieFigures": {
        "rolled": "How many dice of this size.",
        "counts": "By face. Above 100 sides, faces that never came up are left out.",
        "expected": "The mean count of each face of a fair die.",
        "range": "A fair die keeps all its counts within this at least 95% of the time.",
        "chi_square": "`null` while there are too few rolls.",
    },
    "Stats": {
        "rolls": "How many outcomes were counted.",
        "outcomes": "Counts by system, then by outcome.",
        "dice": "By size of die.",
        "next": "The `cursor` of the stretch before this one, if there is any.",
    },
    "Problem": {
        "code": "Stable, and meant for programs.",
        "detail": "For people. Its wording may change.",
        "request_id": "Finds this request in the service's log.",
        "errors": "With a 422: each mistake, up to 20.",
    },
    "FieldError": {"pointer": "RFC 6901, into the body or the query's parameters."},
    "Campaign": {"head": "The latest entry.", "you": "The caller's key."},
    "NewCampaign": {"id": "By default, random."},
    "RulesUsed": {"version": "Of the system's rules.", "house_rules": "Those of this system."},
    "System": {
        "house_rules": "By name.",
        "version": "Of its latest rules. A notation roll records the lowest that accepts it.",
    },
    "Unsealing": {"confirm": "Needed for a hidden seed, which gives away every roll under it."},
    "RollQuery": {
        "actor": "The name of the roll's actor, defender or helper, in any letter case.",
        "tag": "One of the roll's tags, in any letter case.",
        "since": "Only rolls at or after this time, which is RFC 3339 or a date in UTC.",
        "until": "Only rolls before this time, which is RFC 3339 or a date in UTC.",
        "system": "The system that was rolled, such as `notation`.",
        "outcome": "The roll's outcome, such as `success`.",
        "order": "`desc`, the default, puts the newest first, and `asc` the oldest.",
    },
    "PipCombatRequest": {
        "attacker": "The side that attacks.",
        "defender": "The side that defends.",
    },
    "Side": {
        "name": "The name under which the side is shown.",
        "hit_dice": "The hit dice that the side has left.",
        "combat_dice": "The combat dice that the side puts into this roll.",
        "helpers": "The characters who help this side.",
    },
}


def describe_fields(schemas: Json) -> None:
    for schema in schemas.values():
        for name, field in schema.get("properties", {}).items():
            if description := field.get("description") or _WORDS.get(name):
                field["description"] = description.replace("`None`", "`null`")
    for shape, descriptions in _FIELDS.items():
        for name, description in descriptions.items():
            schemas[shape]["properties"][name]["description"] = description
