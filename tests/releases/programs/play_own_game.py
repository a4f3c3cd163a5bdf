"""Plays a game from the package `own_game`, in the folder that is its argument."""

import sys
from importlib import import_module

from rollbook.rules.dice import Tray
from rollbook.rules.game import Rolled

sys.path.insert(0, sys.argv[1])
game = import_module("own_game.game").ThreeRule()

request = game.request_model.read({"system": game.system, "gimmick": 3, "modifiers": [1]})
house_rules = game.house_rules_model.read({})
tray = Tray(lambda sides: sides, request.faces)
result = game.resolve(request, house_rules, tray, {})
faces = {group["group"]: group["faces"] for group in tray.close()}

assert (faces, result["outcome"]) == ({"pool": [6, 6, 6, 6]}, "critical_success")
assert "Frolon" in game.explain(Rolled("Frolon", request, house_rules, faces, result))["summary"]
assert game.odds(request, house_rules, {})["outcomes"]["failure"]["fraction"] == "13/81"
