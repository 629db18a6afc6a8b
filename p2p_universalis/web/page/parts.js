// Drawing present/'s parts. Nothing here knows the rules: a control hands back its intent.

import { el, fill } from "./dom.js";
import { label } from "./settings.js";

/** @typedef {{text: string, role: string, seat?: number}} Span */
/** @typedef {(intent: any) => void} Press */

/** @type {{sign: string, on_dark: string, on_light: string}[]} */
let badges = [];

/** @param {typeof badges} all */
export function useBadges(all) {
  badges = all;
}

/** Give an element a player's colour. @param {HTMLElement} element @param {number | null} [seat] */
export function coloured(element, seat) {
  if (typeof seat === "number" && badges.length) {
    const { on_dark, on_light } = badges[seat % badges.length];
    element.classList.add("seat");
    element.style.setProperty("--on-dark", on_dark);
    element.style.setProperty("--on-light", on_light);
  }
  return element;
}

/** Phones would draw ♥ as a red emoji, whoever's sign it is. @param {string} text */
const asText = (text) => text.replace(/[♠♣♥▶]/g, "$&\uFE0E");

/** @param {number} seat @param {string} name */
export function playerName(seat, name) {
  const sign = el(
    "span",
    { "aria-hidden": "true" },
    asText(`${badges[seat % badges.length].sign} `),
  );
  return coloured(el("span.as-player", {}, sign, el("bdi", {}, name)), seat);
}

/** @param {Span[]} [text] */
export function spans(text = []) {
  return text.map(({ text: words, role, seat }) =>
    coloured(el(`span.as-${role}`, {}, role === "player" ? asText(words) : words), seat),
  );
}

/** @param {Span[]} [text] */
export function unstyled(text = []) {
  return text.map((span) => span.text).join("");
}

/** @param {any} control @param {Press} press */
export function button(control, press) {
  return el(
    `button.chip.${control.primary ? "primary" : ""}`,
    {
      type: "button",
      disabled: control.enabled === false,
      "data-key": JSON.stringify(control.intent),
      onclick: () => press(control.intent),
    },
    unstyled(control.label),
    control.price && el("small", {}, ` ${control.price}`),
  );
}

/** @param {any[] | undefined} controls @param {Press} press */
export function buttons(controls, press) {
  return controls?.length
    ? el(
        "div.chips",
        {},
        controls.map((each) => button(each, press)),
      )
    : null;
}

/** @param {number} face @param {boolean} success @param {number} place */
function die(face, success, place) {
  const said = success ? `${face}, ${label("success")}` : String(face);
  const drawn = el(`span.die.${success ? "hit" : ""}`, { role: "img", "aria-label": said }, face);
  drawn.style.setProperty("--place", Math.min(place, 20));
  return drawn;
}

/** @type {Record<string, (part: any, press: Press) => HTMLElement>} */
const PARTS = {
  paragraph: ({ text, aside, level }) =>
    el(
      `p.line.${level ? "nested" : ""}`,
      {},
      el("span", { dir: "auto" }, spans(text)),
      aside && el("span.aside", {}, spans(aside)),
    ),
  controlrow: ({ lead, controls }, press) =>
    el("div.row", {}, lead && el("p", {}, spans(lead)), buttons(controls, press)),
  meter: ({ done, total }) => el("progress", { max: total, value: done }),
  odds: ({ chance, seats }) => {
    const share = coloured(el("span"), seats[0]);
    share.style.width = `${chance * 100}%`;
    return el("div.odds", { "aria-hidden": "true" }, share, coloured(el("span"), seats[1]));
  },
  tickrow: ({ lead, boxes }, press) =>
    el(
      "div.row",
      {},
      el("p", {}, spans(lead)),
      el(
        "div.chips",
        {},
        boxes.map((/** @type {any} */ box) => tickBox(box, press)),
      ),
    ),
  dicerow: ({ who, dice, earns, working, telling }) =>
    el(
      `div.roll.${telling ? "telling" : ""}`,
      {},
      el("p.line", {}, el("span", {}, spans(who)), el("span.aside", {}, spans(earns))),
      el(
        "div.dice",
        {},
        dice.map((/** @type {any} */ d, /** @type {number} */ n) => die(d.face, d.success, n)),
      ),
      el("p.as-muted", {}, working),
    ),
};

/** @param {any} box @param {Press} press */
function tickBox({ label: words, intent, effect, gainer }, press) {
  const mark = effect === "helps" ? "✓ " : effect === "hinders" ? "✗ " : "";
  const properties = {
    type: "button",
    "aria-pressed": Boolean(effect),
    "data-key": JSON.stringify(intent),
    onclick: () => press(intent),
  };
  return coloured(el("button.chip.tick", properties, mark, unstyled(words)), gainer);
}

/** @param {any[] | undefined} all @param {Press} press */
export function parts(all = [], press) {
  return all.map((part) => PARTS[part.part](part, press));
}

export class BoardView {
  /** @param {Press} press */
  constructor(press) {
    this.press = press;
    this.element = el("section.board", { hidden: true });
    this.dice = "";
  }

  /** @param {any} board */
  show(board) {
    const { title, parts: listed = [], controls = [], head } = board ?? {};
    const usable = controls.filter((/** @type {any} */ each) => each.enabled !== false);
    // The dice fall once, not each time that the board is redrawn.
    const dice = JSON.stringify(listed.flatMap((/** @type {any} */ part) => part.dice ?? []));
    this.element.classList.toggle("falling", dice !== this.dice);
    this.dice = dice;
    this.element.classList.toggle("long", Boolean(head));
    this.element.hidden = !listed.length && !usable.length;
    fill(
      this.element,
      title && el("h2", {}, title),
      parts(listed, this.press),
      buttons(usable, this.press),
    );
  }
}

/** @param {any} card @param {(() => void) | null} open null on a screen that only watches */
export function stageCard(card, open) {
  const [name, ...role] = card.heading;
  const traits = [...card.traits, ...card.inherited, ...card.links, ...card.belongings];
  const what = [unstyled(role).replace(/^, /, "") || label(card.kind).toLowerCase(), ...card.notes];
  const opener = { type: "button", "data-key": `card ${card.id}`, onclick: open };
  const worth = { role: "img", "aria-label": `${label("importance")}: ${card.importance}` };
  const drawn = el(
    "article.card",
    {},
    el("h3", { dir: "auto" }, open ? el("button.whole", opener, name.text) : name.text),
    el("span.worth", worth, card.importance),
    el("p.what", {}, what.join(" · ")),
    traits.length > 0 &&
      el(
        "ul",
        {},
        traits.map((trait) => el("li", {}, spans(trait))),
      ),
    card.seat !== null && el("p.holder", {}, playerName(card.seat, card.controller)),
  );
  return coloured(drawn, card.seat);
}

/** @param {any} player @param {(() => void) | null} open */
export function playerRow(player, open) {
  const name = playerName(player.seat, player.name);
  const purses = player.purses.map((/** @type {any[]} */ [purse, amount]) => `${purse} ${amount}`);
  const notes = [...purses, ...player.notes.map(spans)].map((note) => el("span", {}, note));
  const opener = { type: "button", "data-key": `seat ${player.seat}`, onclick: open };
  return el(
    `li.player.${player.awaited ? "awaited" : ""}.${player.online ? "" : "away"}`,
    {},
    el("div", {}, open ? el("button.whole", opener, name) : name, el("p.notes", {}, notes)),
    player.coins !== null && el("span.purse", {}, player.coins),
  );
}

/** @param {{title: string, pitch: string}} cover */
export function coverOf({ title, pitch }) {
  return el(
    "div.cover",
    {},
    el("img", { src: "/coin.svg", alt: "" }),
    el("h2", { dir: "auto" }, title),
    pitch && el("p.pitch", { dir: "auto" }, pitch),
  );
}

/** @param {{title: string, texts: string[], empty: string}} tenets */
export function tenetList({ title, texts, empty }) {
  const items = texts.map((text) => el("li", { dir: "auto" }, text));
  return [el("h2", {}, title), texts.length ? el("ul.tenets", {}, items) : el("p.note", {}, empty)];
}
