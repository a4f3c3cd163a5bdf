// A search matches a whole name or tag. These are the ones that a part of one may have meant.

import { namesIn } from "../log/reading.js";
import { fill, h, whenChanged } from "./dom.js";
import { changed } from "./fields.js";
import { action } from "./presses.js";
import { folded, plainWords } from "./wording.js";

const MOST_SUGGESTED = 6;
const SHARED_START = 3;

/** Those that hold what was typed, or else have a word that starts alike. @param {string} typed @param {string[]} known */
function resembling(typed, known) {
  const distinct = [...new Map(known.map((name) => [folded(name), name])).values()];
  const words = plainWords(typed);
  const holds = (/** @type {string} */ name) => plainWords(name).join("").includes(words.join(""));
  const startsAlike = (/** @type {string} */ name) =>
    plainWords(name).some((own) => words.some((it) => own.startsWith(it.slice(0, SHARED_START))));
  return distinct
    .filter(distinct.some(holds) ? holds : startsAlike)
    .filter((name) => folded(name) !== folded(typed))
    .slice(0, MOST_SUGGESTED);
}

/**
 * @param {import("../shell/table.js").Table} table
 * @param {Record<"actor" | "tag", ReturnType<typeof import("./fields.js").text>>} fields
 */
export function suggestions({ log, characters }, fields) {
  const known = {
    actor: () => [...characters.items.map(({ name }) => name), ...log.rolls().flatMap(namesIn)],
    tag: () => log.rolls().flatMap(({ body }) => body.request.tags ?? []),
  };
  const lookFurther = action(() => log.readEarlier(Infinity));

  const rows = /** @type {const} */ (["actor", "tag"]).map((kind) => {
    const field = fields[kind];
    const node = h("div.suggestions");
    const button = (/** @type {string} */ name) => {
      const onclick = () => {
        field.set(name);
        changed(field.input);
      };
      return h("button.small", { type: "button", onclick }, h("bdi", name));
    };
    const draw = whenChanged((/** @type {{names: string[], isUnseen: boolean}} */ found) =>
      fill(
        node,
        found.names.length > 0 && [h("span.muted", "Did you mean"), found.names.map(button)],
        found.isUnseen &&
          h("button.small", { type: "button", onclick: lookFurther }, "Suggest from the whole log"),
      ),
    );
    const refresh = () => {
      const typed = field.get();
      const all = typed ? known[kind]() : [];
      const isKnown = !typed || all.some((name) => folded(name) === folded(typed));
      draw({ names: typed ? resembling(typed, all) : [], isUnseen: !isKnown && !log.isWhole });
    };
    return { node, refresh };
  });
  return {
    node: h("div", { "aria-live": "polite" }, ...rows.map((row) => row.node)),
    refresh: () => rows.forEach((row) => row.refresh()),
  };
}
