// The sheet that slides over the table: a menu, something to read, a form or a card to write on.

import { el, fill, iconButton } from "./dom.js";
import { oneAtATime } from "./laptop.js";
import { buttons, parts, spans, unstyled } from "./parts.js";
import { label } from "./settings.js";

const SEARCHED_FROM = 12;
const KINDS = ["character", "place", "prop"];

export class Sheet {
  /** @param {import("./laptop.js").Laptop} laptop @param {import("./parts.js").Press} press */
  constructor(laptop, press) {
    this.laptop = laptop;
    this.press = press;
    /** @type {HTMLDialogElement} */
    this.element = el("dialog.sheet", { "aria-labelledby": "sheet-title" });
    this.element.addEventListener("click", ({ target }) => target === this.element && this.close());
    /** @type {HTMLElement | null} Where a refusal goes while a form is open. */
    this.complaint = null;
  }

  close() {
    this.element.close();
  }

  /** Stay open, with all that is typed, on a screen that was built anew. @param {Sheet} fresh */
  takeThePlaceOf(fresh) {
    this.press = fresh.press;
    this.close();
    fresh.element.replaceWith(this.element);
    this.element.showModal();
    return this;
  }

  /** @param {string} title @param {any[]} body @param {any} [foot] @param {() => void} [submit] */
  open(title, body, foot, submit) {
    const scroller = el("div.body", { tabIndex: 0, role: "group", "aria-label": title }, ...body);
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      submit?.();
    };
    this.complaint = submit ? el("div.complaint", { role: "alert" }) : null;
    const heading = el(
      "h2",
      { id: "sheet-title", dir: "auto", tabIndex: -1, autofocus: true },
      title,
    );
    const head = el(
      "div.head",
      {},
      heading,
      iconButton("close", label("close"), () => this.close()),
    );
    fill(
      this.element,
      el("form", { onsubmit, noValidate: true }, head, scroller, this.complaint, foot),
    );
    if (!this.element.open) this.element.showModal();
    (
      (submit && scroller.querySelector("input[type=text], input[type=password]")) ||
      heading
    ).focus();
    return scroller;
  }

  /** A refusal leaves a form open and usable. @param {string} why @param {any[]} [ways] */
  complain(why, ways) {
    if (!this.complaint || !this.element.open) return false;
    fill(this.complaint, why && el("p", {}, why), buttons(ways, this.press));
    return true;
  }

  /** @param {any} article */
  article({ title, paragraphs, controls, from_the_end }) {
    const foot = controls?.length && el("div.foot", {}, buttons(controls, this.press));
    const body = this.open(title, [parts(paragraphs, this.press)], foot || null);
    if (from_the_end) body.scrollTop = body.scrollHeight;
  }

  /** @param {any} menu */
  menu({ title, entries, about, invents }) {
    const list = el("ul.entries");
    const hint = label(invents ? "invent" : "search");
    const search = el("input", {
      type: "search",
      placeholder: hint,
      "aria-label": hint,
      maxLength: 200,
    });
    /** @param {any[]} invented */
    const draw = (invented) => {
      const typed = search.value.trim().toLowerCase();
      const found = entries.filter((/** @type {any} */ each) =>
        unstyled(each.label).toLowerCase().includes(typed),
      );
      fill(
        list,
        [...invented, ...found].map((each) => this.entry(each)),
      );
    };
    search.oninput = oneAtATime(async () => {
      const typed = search.value.trim();
      const asked =
        invents && typed && (await this.laptop.ask({ ask: "invent", part: invents, typed }));
      draw(asked?.entries ?? []);
    });
    draw([]);
    const searched = invents || entries.length >= SEARCHED_FROM;
    this.open(title, [about && el("p.about", {}, about), searched && search, list]);
  }

  /** @param {any} control */
  entry({ label: words, intent, price, help }) {
    const head = el(
      "span.line",
      {},
      el("span", {}, spans(words)),
      price && el("span.aside", {}, price),
    );
    const onclick = () => this.press(intent);
    return el(
      "li",
      {},
      el("button", { type: "button", onclick }, head, help && el("small", {}, help)),
    );
  }

  /** @param {any} asked @param {Record<string, any[]>} picks */
  questionnaire({ id, title, blanks, about, verb }, picks) {
    const fields = blanks.map((/** @type {any} */ blank) => field(blank, picks[blank.name]));
    const filled = () => {
      const answers = fields.map((/** @type {any} */ each) => [each.name, each.read()]);
      return { do: "submit", questionnaire: id, answers: Object.fromEntries(answers) };
    };
    const price = el("span.cost", { role: "status" });
    const reprice = oneAtATime(async () =>
      fill(price, (await this.laptop.ask({ ask: "price", intent: filled() })).price),
    );
    const body = [
      about && el("p.about", {}, about),
      fields.map((/** @type {any} */ each) => each.element),
    ];
    this.open(title, body, sendRow(price, verb), () => this.press(filled())).oninput = () => {
      this.complain("");
      reprice();
    };
    reprice();
  }

  /** @param {any} form */
  cardForm({ card, labels, hint, fixed }) {
    const kinds = KINDS.map((kind) => [kind, label(kind)]);
    let { kind } = card;
    const [role, name] = [textInput(card.role), textInput(card.name)];
    const traits = el("div.traits");
    /** @type {{input: HTMLInputElement, trait?: number}[]} */
    const lines = [];
    /** @param {{text: string, trait?: number}} line */
    const addLine = ({ text, trait }) => {
      const input = textInput(text, hint);
      input.ariaLabel = `${labels[2]} ${lines.push({ input, trait })}`;
      traits.append(input);
    };
    const written = () => ({
      ...card,
      kind,
      role: role.value,
      name: name.value,
      lines: lines.map(({ input, trait }) => ({ text: input.value, trait })),
    });
    const price = el("span.cost", { role: "status" });
    const reprice = oneAtATime(async () => {
      const { card: priced = {} } = await this.laptop.ask({ ask: "price", intent: written() });
      if (!price.isConnected) return;
      fill(price, priced.in_full);
      fill(this.element.querySelector("h2") ?? price, priced.title);
      this.complain(priced.complaint || priced.note, priced.ways);
    });
    [...card.lines, { text: "" }].forEach(addLine);
    const body = [
      card.component === null && choice("", kinds, kind, (picked) => (kind = picked)),
      el("div.pair", {}, el("label", {}, labels[0], role), el("label", {}, labels[1], name)),
      el("div.field", {}, labels[2], traits),
      fixed.map((/** @type {any} */ text) => el("p.about", {}, spans(text))),
    ];
    const title = card.name || card.role || label(kind);
    const scroller = this.open(title, body, sendRow(price, label("play")), () =>
      this.press(written()),
    );
    scroller.addEventListener("input", () => {
      if (lines.at(-1)?.input.value) addLine({ text: "" });
      reprice();
    });
    if (card.role) lines.at(-1)?.input.focus();
    reprice();
  }
}

/** @param {HTMLElement} price @param {string} verb */
function sendRow(price, verb) {
  return el("div.foot", {}, price, el("button.chip.primary", { type: "submit" }, verb));
}

/** @param {string} value @param {string} [placeholder] @returns {HTMLInputElement} */
function textInput(value, placeholder = "") {
  const typing = { autocomplete: "off", autocapitalize: "none", dir: "auto", maxLength: 10000 };
  return el("input", { type: "text", value, placeholder, ...typing });
}

/** @param {any} blank @param {any[]} alternatives */
function field({ name, label: words, kind, initial, example, secret, many }, alternatives) {
  if (kind !== "pick") {
    const input = textInput(String(initial ?? ""), example);
    if (secret) input.type = "password";
    if (kind === "number") {
      input.inputMode = "numeric";
      input.onfocus = () => input.select();
    }
    return { name, element: el("label", {}, words, input), read: () => input.value };
  }
  /** @param {any} each */
  const worded = (each) => [unstyled(each.label), each.note].filter(Boolean).join(" · ");
  if (many) {
    const boxes = alternatives.map((each) =>
      el("input", { type: "checkbox", checked: each.picked }),
    );
    const rows = boxes.map((box, n) => el("label.check", {}, box, worded(alternatives[n])));
    const element = el("fieldset", {}, el("legend", {}, words), rows);
    return { name, element, read: () => boxes.flatMap((box, n) => (box.checked ? [n] : [])) };
  }
  const options = alternatives.map((each, n) => el("option", { value: n }, worded(each)));
  const select = el("select", {}, example && el("option", { value: -1 }, example), options);
  for (const [n, each] of alternatives.entries()) options[n].selected ||= each.picked;
  return { name, element: el("label", {}, words, select), read: () => Number(select.value) };
}

let groups = 0;

/**
 * A row of which one is picked.
 * @param {string} title @param {string[][]} options each a value and its label
 * @param {string} held @param {(value: string) => void} pick
 */
export function choice(title, options, held, pick) {
  const name = `choice${(groups += 1)}`;
  const radios = options.map(([value, words]) => {
    const radio = el("input", {
      type: "radio",
      name,
      checked: value === held,
      oninput: () => pick(value),
    });
    return el("label", {}, radio, el("span", {}, words));
  });
  return el("fieldset", {}, title && el("legend", {}, title), el("div.choice", {}, radios));
}
