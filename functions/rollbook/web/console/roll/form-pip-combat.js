// The form for pip combat. roll-view.js says what a system's form provides.

import { fill, h } from "../shared/dom.js";
import { changed, checkbox, iconButton, record, select } from "../shared/fields.js";
import { rollerForm } from "./form-roller.js";

const PARTS = [
  ["", "A whole exchange"],
  ["attacker", "The attacker's dice alone"],
  ["defender", "The defender's dice alone"],
  ["helper", "A helper's dice alone"],
];

export function pipCombatForm({ log, you, isGm }) {
  const part = select("What to roll", PARTS);
  const rollers = {
    attacker: rollerForm(log, "attacker", isGm ? "Attacker" : you.name),
    defender: rollerForm(log, "defender"),
    helper: rollerForm(log, "helper", you.name),
  };
  const allowCounter = checkbox("The defender may counterattack", true);
  const banner = h("div");
  const parts = { part, ...rollers, allow_counter: allowCounter };
  const node = h(
    "div.stack",
    banner,
    Object.values(parts).map((each) => each.node),
  );
  const fields = record(parts, node);
  let counterTo;

  function answer(seq) {
    counterTo = seq;
    const cancel = () => {
      answer(undefined);
      part.input.focus();
      changed(node);
    };
    const text = h("p", `Counterattack to #${seq}, with one more die.`);
    fill(
      banner,
      seq && h("div.notice.inline", text, iconButton("close", "Not a counterattack", cancel)),
    );
  }

  function refresh() {
    const alone = part.get();
    for (const [role, roller] of Object.entries(rollers)) {
      roller.node.hidden = alone ? role !== alone : role === "helper";
      roller.refresh(!alone);
    }
    allowCounter.node.hidden = !isGm || Boolean(alone || counterTo);
  }

  /** Puts a part in its place. Helpers' parts stay, in whichever order they were picked. */
  function cite({ role, seq }) {
    const side = rollers[role === "helper" ? "attacker" : role];
    const others = side.get().helpers?.filter((helper) => helper.rolled !== seq) ?? [];
    part.set();
    if (role === "helper") side.part("helpers").set([...others, { rolled: seq }]);
    else side.set({ rolled: seq, helpers: others.filter((helper) => helper.rolled) });
  }

  function groups() {
    const request = fields.get();
    const group = (name, sheet) => (sheet && !sheet.rolled ? [[name, sheet.name ?? name]] : []);
    const ofRole = (role) => [
      ...group(role, request[role]),
      ...(request[role]?.helpers ?? []).flatMap((each, at) => group(`${role}.helper.${at}`, each)),
    ];
    return [
      ...Object.keys(rollers).flatMap(ofRole),
      ...(request.part ? [] : [["damage", "Damage"]]),
    ];
  }

  /** A side's part stays chosen, so that a second press is refused and shows no secret sheet. */
  function rolled() {
    answer(undefined);
    for (const side of [rollers.attacker, rollers.defender].filter((each) => !each.node.hidden)) {
      side.part("helpers").set(side.get().helpers?.filter((helper) => !helper.rolled));
    }
  }

  return {
    ...fields,
    get: () => ({ ...fields.get(), counter_to: counterTo }),
    set(request) {
      answer(request.counter_to);
      if (request.cite) cite(request.cite);
      else fields.set(request);
    },
    outcomes: () => (part.get() ? ["rolled"] : ["critical_hit", "hit", "standoff", "defended"]),
    groups,
    refresh,
    rolled,
  };
}
