// Rolls and their terms: enough of Foundry's notation for the tests, fulfilled as its types describe.

const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);
const COMPARISONS = {
  "=": (face, target) => face === target,
  "<": (face, target) => face < target,
  ">=": (face, target) => face >= target,
};

export class RollTerm {
  constructor(data) {
    Object.assign(this, { options: {}, ...data });
  }

  get formula() {
    return this.expression + (this.options.flavor ? `[${this.options.flavor}]` : "");
  }

  async evaluate() {
    return this;
  }

  toJSON() {
    return { ...this, _root: undefined, class: this.constructor.name };
  }

  static fromData({ class: name, rolls, ...data }) {
    return new TERMS[name]({ ...data, ...(rolls && { rolls: rolls.map(Roll.fromData) }) });
  }
}

class OperatorTerm extends RollTerm {
  get expression() {
    return ` ${this.operator} `;
  }
}

class NumericTerm extends RollTerm {
  get expression() {
    return `${this.number}`;
  }

  get total() {
    return this.number;
  }
}

/** Brackets, or a pool in braces, of which `kh` keeps the highest. */
class PoolTerm extends RollTerm {
  get expression() {
    const [open, close] = this.brackets;
    return (
      open + this.rolls.map((roll) => roll.formula).join(",") + close + this.modifiers.join("")
    );
  }

  get dice() {
    return this.rolls.flatMap((roll) => roll.dice);
  }

  get total() {
    const totals = this.rolls.map((roll) => roll.total);
    return this.modifiers.includes("kh") ? Math.max(...totals) : sum(totals);
  }

  async evaluate(options) {
    for (const roll of this.rolls)
      await Object.assign(roll, { _root: this._root }).evaluate(options);
    return this;
  }
}

/** `max(a,b)`. Foundry works out all the arguments at once. */
class FunctionTerm extends PoolTerm {
  get total() {
    return Math.max(...this.rolls.map((roll) => roll.total));
  }

  async evaluate(options) {
    const { _root } = this;
    await Promise.all(this.rolls.map((roll) => Object.assign(roll, { _root }).evaluate(options)));
    return this;
  }
}

export class Die extends RollTerm {
  get denomination() {
    return `d${this.faces}`;
  }

  get expression() {
    return `${this.number}d${this.denomination.replace("d", "")}${this.modifiers.join("")}`;
  }

  get total() {
    return sum(this.results.filter((die) => die.active).map((die) => die.count ?? die.result));
  }

  randomFace() {
    return 1 + Math.floor(Math.random() * this.faces);
  }

  async _roll(options) {
    const { methods, defaultMethod } = CONFIG.Dice.fulfillment;
    const chosen = game.settings.get("core", "diceConfiguration")[this.denomination];
    return methods[chosen || defaultMethod]?.handler?.(this, options);
  }

  async roll(options = {}) {
    const die = { result: (await this._roll(options)) ?? this.randomFace(), active: true };
    this.results.push(die);
    return die;
  }

  async evaluate(options = {}) {
    while (this.results.length < this.number) {
      if (options.maximize) this.results.push({ result: this.faces, active: true });
      else await this.roll(options);
    }
    // As in Foundry, a modifier is not on the term until it has been applied.
    for (const modifier of this.modifiers.splice(0).filter((it) => this._knows(it))) {
      await this.#apply(modifier);
      this.modifiers.push(modifier);
    }
    return this;
  }

  _knows() {
    return true;
  }

  async #apply(modifier) {
    const [, name, sign = "=", number] = /^([a-z]+)(>=|<|=)?(\d+)?$/.exec(modifier);
    const matches = (die, usual) => COMPARISONS[sign](die.result, Number(number ?? usual));
    const inPlay = this.results.filter((die) => die.active);
    if (name === "adv") {
      // A game system's own modifier, which Rollbook does not know.
      await this.roll();
      await this.#apply("kh");
    } else if (name === "kh") {
      // Of equal dice the first is dropped, and `kh0` keeps one.
      const lowestFirst = inPlay.toSorted((one, other) => one.result - other.result);
      const dropped = lowestFirst.slice(0, -(Number(number) || 1));
      for (const die of dropped) Object.assign(die, { active: false, discarded: true });
    } else if (name === "cs") {
      for (const die of inPlay) die.count = Number(matches(die, NaN)); // Alone, it counts none.
    } else if (name === "r") {
      for (const die of inPlay.filter((each) => matches(each, 1))) {
        Object.assign(die, { active: false, rerolled: true });
        await this.roll({ reroll: true });
      }
    } else if (name === "x") {
      for (const die of this.results)
        if (matches(die, this.faces)) await this.roll({ explode: true });
    }
  }
}

class FateDie extends Die {
  get denomination() {
    return "f";
  }

  randomFace() {
    return super.randomFace() - 2;
  }

  /** Foundry passes over any other modifier, and leaves it off the term. */
  _knows(modifier) {
    return /^[rk]/.test(modifier);
  }
}

class Coin extends Die {
  get denomination() {
    return "c";
  }

  randomFace() {
    return super.randomFace() - 1;
  }
}

const TERMS = { OperatorTerm, NumericTerm, PoolTerm, FunctionTerm, Die, FateDie, Coin };
const TERM = /([-+*/])|(\d*)d(\d+|[fc])([a-z\d<>=]*)(?:\[(.*?)\])?|(\d+)|(max\(|[({])(.*?)([)}])(kh)?/gi;

function termOf([, operator, count, faces, modifiers, flavor, number, open, inner, close, keep]) {
  if (operator) return new OperatorTerm({ operator });
  if (number) return new NumericTerm({ number: Number(number) });
  if (open) {
    const rolls = inner.split(",").map((formula) => new Roll(formula));
    const Kind = open === "max(" ? FunctionTerm : PoolTerm;
    return new Kind({ rolls, brackets: [open, close], modifiers: keep ? [keep] : [] });
  }
  const [Kind, sides] = { f: [FateDie, 3], c: [Coin, 2] }[faces.toLowerCase()] ?? [
    Die,
    Number(faces),
  ];
  return new Kind({
    number: Number(count || 1),
    faces: sides,
    modifiers: modifiers.match(/[a-z]+[^a-z]*/g) ?? [],
    results: [],
    options: { flavor },
  });
}

export class Roll {
  constructor(formula) {
    this.terms = Array.from(formula.matchAll(TERM), termOf);
    this._formula = this.formula;
  }

  static getFormula(terms) {
    return `${terms.map((term) => term.formula).join("")}`;
  }

  get formula() {
    return Roll.getFormula(this.terms);
  }

  get dice() {
    return this.terms.flatMap((term) => (term instanceof Die ? term : (term.dice ?? [])));
  }

  get total() {
    return Number(this._total);
  }

  async evaluate({ allowInteractive = true, maximize = false } = {}) {
    this._total = await this._evaluateASTAsync(this.terms, { allowInteractive, maximize });
    return this;
  }

  /** From left to right, with no precedence. */
  async _evaluateASTAsync(terms, options) {
    let [total, operator] = [0, "+"];
    for (const term of terms) {
      term._root = this._root ?? this;
      const { total: value } = await term.evaluate(options);
      if (term.operator) operator = term.operator;
      else
        total = { "+": total + value, "-": total - value, "*": total * value, "/": total / value }[
          operator
        ];
    }
    return total;
  }

  async toMessage(data = {}, { rollMode = ChatMessage._chosenMode() } = {}) {
    if (this._total === undefined)
      await this.evaluate({ allowInteractive: rollMode !== "blindroll" });
    const message = { content: `${this.total}`, ...data, rolls: [this] };
    return ChatMessage.create(ChatMessage.applyRollMode(message, rollMode));
  }

  toJSON() {
    return { class: "Roll", formula: `${this._formula}`, terms: this.terms, total: this.total };
  }

  static fromData({ formula, terms, total }) {
    const restored = { _formula: formula, terms: terms.map(RollTerm.fromData), _total: total };
    return Object.assign(new Roll(""), restored);
  }

  static fromJSON(json) {
    return Roll.fromData(JSON.parse(json));
  }
}
