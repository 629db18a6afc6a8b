// The story. It comes in pages, and only the paragraphs that have changed are drawn again.

import { el, fillWithEach } from "./dom.js";
import { playerName, spans } from "./parts.js";

export class StoryView {
  constructor() {
    this.element = el("div.story");
    /** @type {Map<number, {paragraphs: any, settled: number, teller: any, element: HTMLElement}>} */
    this.drawn = new Map();
  }

  /** @param {Record<string, any>} shown */
  show(shown) {
    const { pages = [], settled = 0 } = shown.story ?? {};
    const names = new Map(shown.players.players.map((/** @type {any} */ p) => [p.seat, p.name]));
    for (const [number, page] of this.drawn) {
      if (pages.includes(number)) continue;
      page.element.remove();
      this.drawn.delete(number);
    }
    let teller = null;
    let place = 0;
    for (const number of pages) {
      const paragraphs = shown[`page${number}`];
      const last = paragraphs.at(-1)?.phrases.at(-1)?.move ?? 0;
      const now = { paragraphs, settled: Math.min(settled, last), teller };
      const before = this.drawn.get(number);
      const element = before?.element ?? el("div");
      if (!before) this.element.insertBefore(element, this.element.children[place] ?? null);
      const same = before?.paragraphs === paragraphs && before?.settled === now.settled;
      const redraw = !same || before?.teller !== teller;
      const items = [];
      for (const paragraph of paragraphs) {
        const { tone, seat, phrases } = paragraph;
        const name = tone === "prose" && seat !== teller ? names.get(seat) : "";
        items.push({ paragraph, name, settled: Math.min(settled, phrases.at(-1)?.move ?? 0) });
        if (tone !== "bookkeeping") teller = tone === "prose" ? seat : null;
      }
      if (redraw) fillWithEach(element, items, told);
      this.drawn.set(number, { ...now, element });
      place += 1;
    }
  }
}

/** @param {{paragraph: any, name: string, settled: number}} item `name`: of a new teller */
function told({ paragraph: { tone, phrases, seat, struck }, name, settled }) {
  const words = phrases.map((/** @type {any} */ { move, text }) =>
    el(`span.${move > settled ? "provisional" : ""}`, {}, spans(text)),
  );
  if (tone === "title") return el("h2.scene", { dir: "auto" }, words);
  return el(
    `div.told.${tone}`,
    {},
    name && el("p.teller", {}, playerName(seat, name)),
    el("p", { dir: "auto" }, struck ? el("s", {}, words) : words),
  );
}
