"""Writes the tables in reference/odds.md, and draws their plot."""

from docs.markdown import DOCS, filled, table, write
from rollbook.rules.registry import GAMES, read_roll_request

PAGE = DOCS / "reference/odds.md"
PLOT = DOCS / "images/odds.png"

PLOTTED_POOLS = range(1, 31)
TABULATED_POOLS = [*range(1, 11), 12, 15, 20, 30]
DRAGON = {"name": "Dragon", "pips": 4, "hit_dice": 8, "armor": 2}

# From the best outcome to the worst, in Okabe and Ito's colours, which suit the colour-blind.
COLOURS = ["#0072b2", "#56b4e9", "#e69f00", "#d55e00"]


def ask(document):
    request = read_roll_request(document)
    game = GAMES[request.system]
    return game.odds(request, game.house_rules_model(), {})


def three_rule(pool):
    return ask({"system": "three-rule", "gimmick": pool})


def pip_combat(pool):
    attacker = {"name": "Karl", "pips": 3, "hit_dice": 0, "modifiers": [pool - 3]}
    return ask({"system": "pip-combat", "attacker": attacker, "defender": DRAGON})


def percent(chance):
    """Never rounded to a 0 or a 100 that is not so."""
    shown = f"{chance['probability']:.1%}"
    if chance["fraction"] in ("0/1", "1/1"):
        return shown
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(shown, shown)


def three_rule_row(pool):
    odds = three_rule(pool)
    row = {f"`{outcome}`": percent(chance) for outcome, chance in odds["outcomes"].items()}
    return row | {"Mean successes": f"{odds['mean_successes']['value']:.2f}"}


def pip_combat_row(pool):
    odds = pip_combat(pool)
    row = {f"`{outcome}`": percent(chance) for outcome, chance in odds["outcomes"].items()}
    return row | {
        "Fumble": percent(odds["attacker"]["fumble"]),
        "Mean damage": f"{odds['damage']['mean']['value']:.2f}",
    }


def by_pool(row_for):
    rows = [{"Dice": pool, **row_for(pool)} for pool in TABULATED_POOLS]
    return table(rows[0], (row.values() for row in rows), align="---:")


def pages():
    tables = {
        "three-rule table": by_pool(three_rule_row),
        "pip-combat table": by_pool(pip_combat_row),
    }
    return {PAGE: filled(PAGE, tables)}


def draw(path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.6), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)

    answers = [three_rule(pool) for pool in PLOTTED_POOLS[:12]]
    _plot_outcomes(left, answers)
    left.set(title="Three Rule Resolution", xlabel="Dice in the pool", ylabel="Chance (%)")
    left.set_xticks(PLOTTED_POOLS[:12])

    answers = [pip_combat(pool) for pool in PLOTTED_POOLS]
    _plot_outcomes(right, answers)
    fumbles = [answer["attacker"]["fumble"] for answer in answers]
    _plot(right, fumbles, label="attacker fumbles", color="black", linestyle="--")
    right.set(title="Pip combat: 3 pips against 9 dice at 4 pips", xlabel="Attacker's dice")

    for axes in (left, right):
        axes.set_ylim(-2, 102)
        axes.grid(alpha=0.3)
        axes.legend()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def _plot_outcomes(axes, answers):
    for outcome, colour in zip(reversed(answers[0]["outcomes"]), COLOURS, strict=True):
        chances = [answer["outcomes"][outcome] for answer in answers]
        _plot(axes, chances, label=outcome.replace("_", " "), color=colour, marker=".")


def _plot(axes, chances, **style):
    percentages = [100 * chance["probability"] for chance in chances]
    axes.plot(PLOTTED_POOLS[: len(chances)], percentages, **style)


if __name__ == "__main__":
    write(pages())
    draw(PLOT)
