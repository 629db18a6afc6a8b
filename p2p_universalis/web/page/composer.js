// The one text box. Each purpose keeps a text of its own, so that a bid never lands in a draft.

import { el, fill, iconButton, write } from "./dom.js";
import { oneAtATime } from "./laptop.js";
import { buttons } from "./parts.js";
import { label, recall, remember } from "./settings.js";

const LONGEST_LINE = 15000;
/** Whether the box was typed in since it got its text. It outlasts a screen that is built anew. */
let touched = false;

export class Composer {
  /**
   * @param {import("./laptop.js").Laptop} laptop
   * @param {(request: any) => Promise<any>} act @param {import("./parts.js").Press} press
   */
  constructor(laptop, act, press) {
    this.laptop = laptop;
    this.act = act;
    this.press = press;
    this.purpose = this.natural = "story";
    this.talking = false;
    this.typing = false;
    this.sending = false;
    /** @type {Record<string, any>} */
    this.prompts = {};
    /** @type {{text: string, why: string} | null} */
    this.refused = null;
    /** @type {HTMLTextAreaElement} */
    this.box = el("textarea", {
      id: "line",
      rows: 1,
      dir: "auto",
      enterKeyHint: "send",
      maxLength: LONGEST_LINE,
    });
    this.box.value = recall("draft story");
    this.title = el("label", { htmlFor: "line" });
    this.hint = el("span", { "aria-hidden": "true" });
    this.price = el("span.cost");
    this.hints = el("div.hints", { role: "status" });
    this.turn = el("button.chip", { type: "button", onclick: () => this.turnTo(this.natural) });
    this.cursor = 0;
    this.buy = iconButton("add", label("buy"), () =>
      press({ do: "open", destination: "inline_fact" }),
    );
    const send = iconButton("send", label("send"), () => this.send());
    send.classList.add("primary");
    const caption = el("div.caption", {}, this.title, this.price);
    this.element = el(
      "div.composer",
      {},
      this.hints,
      this.turn,
      caption,
      el("div.entry", {}, this.buy, el("div.box", {}, this.box, this.hint), send),
    );
    // Or a tap on a button would take the focus, and close the phone's keyboard.
    this.element.onmousedown = (/** @type {any} */ event) => {
      if (event.target.closest("button")) event.preventDefault();
    };
    this.judge = oneAtATime(() => this.forecast());
    this.box.oninput = () => {
      this.typing = touched = true;
      this.changed();
    };
    this.box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.send();
    };
  }

  /** @param {any} composer @param {boolean} bidding */
  show({ natural, prompts, buys }, bidding) {
    this.prompts = prompts;
    this.buys = buys;
    this.bidding = bidding;
    if (natural !== this.natural) {
      this.natural = natural;
      // Otherwise the rest of a sentence could be sealed as a bid, or the rest of a bid told.
      const keptForLater = natural === "number" && this.purpose === "story" && !touched;
      if (!this.box.value || keptForLater) this.turnTo();
    }
    this.changed();
  }

  /** @param {boolean} talking whether the table talk is in view */
  talk(talking) {
    if (talking === this.talking) return;
    this.talking = talking;
    this.turnTo();
  }

  turnTo(purpose = this.talking ? "talk" : this.natural) {
    if (purpose !== this.purpose) {
      // Words that were typed as the box turned. A bid is never stored.
      if (this.purpose === "number" && /^[^/]*\p{L}/u.test(this.box.value))
        remember("draft story", `${recall("draft story")}\n${this.box.value}`.trim());
      this.box.value = recall(`draft ${purpose}`);
      touched = false;
    }
    this.purpose = purpose;
    this.changed();
  }

  get draft() {
    return this.purpose === "story" ? this.box.value : "";
  }

  /** The place is noted for `insert`, since a sheet takes the box's own cursor away. */
  beforeCursor() {
    this.turnTo("story");
    const { box } = this;
    this.cursor = document.activeElement === box ? box.selectionStart : box.value.length;
    return box.value.slice(0, this.cursor);
  }

  /** @param {string} text */
  put(text) {
    this.box.value = text;
    this.changed();
  }

  /** Add to the draft at the cursor, or as a line of its own. @param {string} text */
  insert(text, alone = false) {
    this.turnTo("story");
    const { box } = this;
    const at = alone ? box.value.length : this.cursor;
    const gap = box.value.slice(at - 1, at).trim() ? (alone ? "\n" : " ") : "";
    box.focus();
    box.setRangeText(gap + text, at, at, "end");
    this.changed();
  }

  changed() {
    const { box, purpose } = this;
    const { title = "", hint = "" } = this.prompts[purpose] ?? {};
    if (purpose !== "number") remember(`draft ${purpose}`, box.value);
    write(this.title, title);
    const waits = !this.talking && purpose !== this.natural;
    this.turn.hidden = !waits || ![purpose, this.natural].includes("number");
    write(this.turn, this.prompts[this.natural]?.title ?? "");
    write(this.hint, hint);
    box.placeholder = hint;
    box.inputMode = purpose === "number" && this.bidding ? "numeric" : "text";
    this.buy.hidden = !this.buys || purpose !== "story";
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
    this.judge();
  }

  /** The story has moved on. A line that is on its way is judged when its answer comes. */
  judgeAgain() {
    if (this.box.value && !this.sending) this.judge();
  }

  async forecast() {
    const { box, purpose, typing } = this;
    const text = box.value;
    this.typing = false;
    const asked = text.trim() ? await this.laptop.ask({ ask: "try", text, purpose, typing }) : {};
    if (text !== box.value) return;
    const { forecast = {}, completions = [] } = asked;
    const refusal = this.refused?.text === text && this.refused.why;
    const offered = completions.map((/** @type {any} */ each) =>
      el("button.chip", { type: "button", onclick: () => this.put(each.line) }, each.text),
    );
    const remark = refusal || (!offered.length && forecast.complaint);
    fill(this.price, forecast.sends === "bid" ? label("sealsIt") : forecast.price);
    fill(
      this.hints,
      remark && el(`p.${refusal ? "as-bad" : "as-muted"}`, {}, remark),
      offered.length && !refusal
        ? el("div.chips", {}, offered)
        : buttons(forecast.ways, this.press),
    );
  }

  async send() {
    const { box, purpose } = this;
    const text = box.value;
    if (!text.trim()) return this.press({ do: "open", destination: "next_step" });
    this.sending = true;
    const reply = await this.act({ ask: "line", text, purpose });
    this.sending = false;
    if (!reply) return;
    const { ok = true, text: why = "" } = reply.shows ?? {};
    this.refused = ok ? null : { text, why };
    if (ok) this.sent(text, purpose);
    this.changed();
  }

  /** What was typed while it travelled stays. @param {string} text @param {string} purpose */
  sent(text, purpose = "story") {
    const held = purpose === this.purpose ? this.box.value : recall(`draft ${purpose}`);
    const rest = held.startsWith(text) ? held.slice(text.length).trimStart() : held;
    if (purpose !== this.purpose) return remember(`draft ${purpose}`, rest);
    this.put(rest);
    if (!rest) this.turnTo();
  }
}
