// The big screen. It only watches, and nobody can scroll it, so all must fit.

import { drawing, el, fill } from "./dom.js";
import { BoardView, coverOf, playerRow, stageCard, tenetList } from "./parts.js";
import { label } from "./settings.js";
import { StoryView } from "./story.js";

const SMALLEST = 0.6;

export class RoomScreen {
  constructor() {
    this.story = new StoryView();
    this.board = new BoardView(() => {});
    this.heading = el("header");
    this.cover = el("div");
    this.stage = el("div");
    this.side = el("section.side", {}, this.board.element, this.stage);
    this.players = el("ul.players");
    this.status = el("p.status", { role: "status" });
    const main = el("main", {}, el("section.prose", {}, this.cover, this.story.element), this.side);
    this.element = el(
      "div.room",
      {},
      this.heading,
      main,
      el("footer", {}, this.players, this.status),
    );
    new ResizeObserver(() => this.fit()).observe(main);
  }

  /** @param {Record<string, any>} shown @param {(...names: string[]) => boolean} changed */
  show(shown, changed) {
    const { status, warning, stage, tenets, qr, cover, players, phase } = shown;
    this.element.dataset.phase = phase;
    document.title = status.title;
    fill(
      this.heading,
      el("h1", { dir: "auto" }, status.title),
      el("p", {}, status.where.join(" · ")),
    );
    fill(this.cover, phase === "lobby" && coverOf(cover));
    fill(this.status, warning || status.text);
    fill(
      this.players,
      players.players.map((/** @type {any} */ each) => playerRow(each, null)),
    );
    this.story.show(shown);
    if (changed("board")) this.board.show(shown.board);
    if (!changed("board", "stage", "tenets", "qr", "players")) return;
    const cards = stage?.cards.map((/** @type {any} */ card) => stageCard(card, null));
    fill(
      this.stage,
      qr ? invitation(qr) : cards?.length ? el("div.cards", {}, cards) : tenetList(tenets),
    );
    this.fit();
  }

  /** A crowded stage is drawn smaller, and then the board too. */
  fit() {
    const { side, stage } = this;
    side.style.fontSize = stage.style.fontSize = "";
    for (const part of [stage, side]) {
      for (let size = 1; size >= SMALLEST && side.scrollHeight > side.clientHeight; size -= 0.04) {
        part.style.fontSize = `${size}em`;
      }
    }
  }
}

/** @param {string[]} rows */
function invitation(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const code = el("div.qr", {}, drawing(squares.join(""), rows.length));
  return el("div.invitation", {}, code, el("h2", {}, label("scan")), el("p", {}, label("wifi")));
}
