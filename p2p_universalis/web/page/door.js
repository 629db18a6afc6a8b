// Before a seat: typing a name, waiting for the table's vote, or having been turned away.

import { newSecret } from "./channel.js";
import { choice } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { coverOf } from "./parts.js";
import { label, language, languages, recall, remember } from "./settings.js";

export class DoorScreen {
  /** @param {import("./laptop.js").Laptop} laptop @param {(code: string) => void} speak */
  constructor(laptop, speak) {
    this.laptop = laptop;
    this.cover = el("div");
    this.note = el("p.trust");
    this.complaint = el("p.complaint", { role: "alert" }, recall("seated") && label("seatMoved"));
    const typing = {
      type: "text",
      autocomplete: "nickname",
      enterKeyHint: "go",
      maxLength: 40,
      dir: "auto",
    };
    this.name = el("input", { ...typing, id: "name", value: recall("name"), required: true });
    this.name.oninput = () => remember("name", this.name.value);
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.join();
    };
    const join = el("button.chip.primary", { type: "submit" }, label("join"));
    const form = el(
      "form",
      { onsubmit },
      el("label", {}, label("yourName"), this.name),
      this.complaint,
      join,
    );
    const tongues = choice("", languages, language(), speak);
    this.element = el(
      "main.door",
      {},
      el("h1", {}, "Universalis"),
      this.cover,
      form,
      this.note,
      tongues,
    );
  }

  /** @param {Record<string, any>} shown @param {(...names: string[]) => boolean} changed */
  show({ cover, trust, claim }, changed) {
    fill(this.cover, coverOf(cover));
    fill(this.note, trust);
    if (claim) fill(this.complaint, claim);
    else if (this.claim && changed("claim")) fill(this.complaint);
    if (this.claim === undefined) this.name.focus({ preventScroll: true });
    this.claim = claim;
  }

  /** The secret is saved first, so that a seat whose answer is lost is still ours. */
  async join() {
    if (!recall("secret")) remember("secret", newSecret());
    const request = { ask: "join", name: this.name.value, secret: recall("secret") };
    const { shows } = await this.laptop.ask(request);
    if (!this.element.isConnected) return;
    if (shows.ok) this.laptop.connect();
    else if (shows.text) fill(this.complaint, shows.text);
  }
}

export class NoteScreen {
  /** @param {import("./laptop.js").Laptop} laptop */
  constructor(laptop) {
    const onclick = () => {
      remember("secret", "");
      remember("seated", "");
      laptop.connect();
    };
    this.again = el("button.chip.primary", { type: "button", onclick }, label("askAgain"));
    this.element = el("main.door");
  }

  /** @param {Record<string, any>} shown */
  show({ screen, cover, note }) {
    const told = el("p.told", { role: "status" }, note);
    fill(
      this.element,
      el("h1", {}, "Universalis"),
      coverOf(cover),
      told,
      screen === "gone" && this.again,
    );
  }
}
