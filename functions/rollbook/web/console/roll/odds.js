// The exact odds of the roll in the form, following it as it changes.

import { columns, outcomeBars } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { debounced } from "../shared/filters.js";
import { describe, loader } from "../shared/notices.js";
import { dice, percent, rounded } from "../shared/wording.js";

const BEST_FIRST = [
  ...["critical_success", "success", "failure", "critical_failure"],
  ...["critical_hit", "hit", "standoff", "defended"],
];
// A long tail of exploding dice would squeeze the rest of the chart into a corner.
const TOO_RARE_TO_DRAW = 0.001;

export function oddsPanel({ client, log }, request) {
  const chart = h("div.odds-chart");
  const load = async (signal) => {
    const asked = request();
    return picture(asked, await client.odds(asked, { signal }));
  };
  const reload = loader(chart, load, (error) => h("p.hint.no-odds", describe(error)));
  const soon = debounced(reload);
  let drawn;
  return {
    node: h("section.odds", { "aria-label": "The odds" }, h("h3", "The odds"), chart),
    refresh() {
      const wanted = JSON.stringify([request(), log.settings.house_rules]);
      if (wanted !== drawn) (drawn ? soon : reload)();
      drawn = wanted;
    },
  };
}

function picture(request, odds) {
  const rows = BEST_FIRST.filter((outcome) => odds.outcomes[outcome]).map((outcome) => {
    const { probability, fraction } = odds.outcomes[outcome];
    return { outcome, share: probability, title: fraction.length < 60 && `Exactly ${fraction}` };
  });
  const roller = odds[request.part];
  return [
    rows.length > 0 && outcomeBars("Chance of each outcome", rows),
    odds.distribution && spread("Chance of each total", odds.distribution, "total", request.target),
    roller && spread("Chance of each number of successes", roller.successes, "successes"),
    h(
      "p.hint",
      facts(odds, roller ?? odds)
        .filter(Boolean)
        .join(" · "),
    ),
  ];
}

function spread(label, chances, name, target) {
  const likeliest = chances.reduce((most, { probability }) => Math.max(most, probability), 0);
  const shows = ({ probability }) => probability >= likeliest * TOO_RARE_TO_DRAW;
  const drawn = chances.slice(chances.findIndex(shows), chances.findLastIndex(shows) + 1);
  const points = drawn.map((chance) => ({ at: chance[name], value: chance.probability }));
  const kindOf = (from, to) => target && (from >= target ? "success" : to < target && "failure");
  return columns(label, points, { say: percent, kindOf });
}

function facts({ attacker, defender, damage, mean, left_out }, { pool, mean_successes }) {
  return [
    pool !== undefined && dice(pool),
    attacker?.pool >= 0 && defender?.pool >= 0 && `${dice(attacker.pool)} against ${defender.pool}`,
    mean_successes && `${rounded(mean_successes.value)} successes on average`,
    damage && `${rounded(damage.mean.value)} damage on average`,
    mean && `${rounded(mean.value)} on average`,
    left_out && `leaves out the longest runs (${percent(left_out.probability)})`,
  ];
}
