// A player's screen: four tabs over the status, the buttons and the text box.

import { callPlayer } from "./calling.js";
import { Composer } from "./composer.js";
import { choice, Sheet } from "./dialogs.js";
import { el, fill, fillWithEach, iconButton, keepingToTheEnd, write } from "./dom.js";
import { BoardView, button, parts, playerName, playerRow, stageCard, tenetList } from "./parts.js";
import { applySettings, label, language, languages, recall, remember } from "./settings.js";
import { StoryView } from "./story.js";

const TABS = ["story", "stage", "players", "talk"];
const TOAST_MS = 5000;

/** @param {string} destination @param {number} [subject] */
const opening = (destination, subject) => ({ do: "open", destination, subject });

export class SeatScreen {
  /** @param {import("./laptop.js").Laptop} laptop @param {(code: string) => void} speak */
  constructor(laptop, speak) {
    this.laptop = laptop;
    this.speak = speak;
    /** @type {Record<string, any>} */
    this.shown = {};
    this.busy = false;
    this.tab = "story";
    /** @type {number | null} */
    this.remarksRead = null;
    const press = (/** @type {any} */ intent) => this.press(intent);
    this.sheet = new Sheet(laptop, press);
    this.composer = new Composer(laptop, (request) => this.act(request), press);
    this.story = new StoryView();
    this.board = new BoardView(press);
    this.before = el("div.before");
    this.after = el("div.after");
    this.title = el("h1", { dir: "auto" });
    this.name = el("span");
    this.where = el("span");
    this.players = el("ul.players");
    this.onlookers = el("div");
    this.tenets = el("div.agreed");
    this.purse = el("span.purse", { role: "img" });
    this.status = el("p.status", { role: "status" });
    this.bar = el("div.chips");
    this.toasts = el("div.toasts", { role: "log" });
    this.panes = Object.fromEntries(
      TABS.map((tab) => [
        tab,
        el(`section.pane.${tab}-pane`, { "aria-label": label(tab), tabIndex: 0 }),
      ]),
    );
    this.tabs = Object.fromEntries(
      TABS.map((tab) => [
        tab,
        el("button", { type: "button", onclick: () => this.turnTo(tab) }, label(tab)),
      ]),
    );
    fill(this.panes.story, this.before, this.story.element, this.after, this.board.element);
    fill(this.panes.players, this.players, this.onlookers, this.tenets);
    const more = button({ label: [{ text: label("more") }], intent: opening("menu") }, press);
    const settings = iconButton("menu", label("settings"), () => this.openSettings());
    const heading = el("div.heading", {}, this.title, el("p", {}, this.name, this.where));
    this.element = el(
      "div.seat-screen",
      {},
      el("header", {}, heading, this.purse, settings),
      el("nav", {}, Object.values(this.tabs)),
      el("main", {}, Object.values(this.panes), this.toasts),
      el("footer", {}, this.status, el("div.bar", {}, this.bar, more), this.composer.element),
      this.sheet.element,
    );
    for (const pane of [this.panes.story, this.panes.talk]) followWhenResized(pane);
    this.turnTo("story");
  }

  /** @param {Record<string, any>} shown @param {(...names: string[]) => boolean} changed */
  show(shown, changed) {
    const press = (/** @type {any} */ intent) => this.press(intent);
    const called = shown.wanted && this.shown.wanted === false;
    this.shown = shown;
    keepingToTheEnd(this.panes.story, () => {
      if (changed("status", "players", "wanted")) this.showStatus();
      if (changed("buttons")) {
        fill(
          this.bar,
          shown.buttons.map((/** @type {any} */ each) => button(each, press)),
        );
        this.bar.scrollLeft = 0; // What is most wanted comes first.
      }
      if (changed("composer", "phase"))
        this.composer.show(shown.composer, shown.phase === "bidding");
      else if (changed("length")) this.composer.judgeAgain();
      if (changed("story", "players", "phase", "cover")) this.showAroundTheStory();
      this.story.show(shown);
      if (changed("board")) this.board.show(shown.board);
    });
    if (changed("stage")) this.showStage();
    if (changed("players")) this.showPlayers(this.players, this.onlookers);
    if (changed("tenets")) fill(this.tenets, tenetList(shown.tenets));
    if (changed("talk")) this.showTalk();
    if (called) callPlayer();
  }

  showStatus() {
    const { status, players, me, wanted } = this.shown;
    const own = players.players.find((/** @type {any} */ each) => each.seat === me);
    write(this.title, status.title);
    fillWithEach(this.name, own ? [own.name] : [], (name) => playerName(me, name));
    write(this.where, ["", ...status.where].join(" · "));
    const besides = own?.purses.map((/** @type {any[]} */ [, amount]) => amount) ?? [];
    const coins = [own?.coins, ...besides].join(" + ");
    write(this.purse, coins);
    this.purse.hidden = !coins;
    this.purse.ariaLabel = `${label("coins")}: ${coins}`;
    write(this.status, status.text);
    this.status.classList.toggle("mine", status.mine);
    document.title = wanted ? `● ${label("yourTurn")}` : status.title;
  }

  showAroundTheStory() {
    const { story, cover, phase } = this.shown;
    const earlier = el(
      "button.chip",
      { type: "button", onclick: () => this.readEarlier() },
      label("earlier"),
    );
    fill(
      this.before,
      story?.earlier && earlier,
      story?.cut && el("p.note", {}, label("inTheBook")),
    );
    if (phase !== "lobby") return fill(this.after);
    const lists = [el("ul.players"), el("div")];
    this.showPlayers(lists[0], lists[1]);
    fill(this.after, cover.pitch && el("p.note", { dir: "auto" }, cover.pitch), lists);
  }

  async readEarlier() {
    const pane = this.panes.story;
    const fromTheEnd = pane.scrollHeight - pane.scrollTop;
    await this.laptop.ask({ ask: "earlier" });
    pane.scrollTop = pane.scrollHeight - fromTheEnd;
  }

  /** @param {Element} seated @param {Element} onlookers */
  showPlayers(seated, onlookers) {
    const { players, others } = this.shown.players;
    fillWithEach(seated, players, (/** @type {any} */ each) =>
      playerRow(each, () => this.press(opening("player", each.seat))),
    );
    fillWithEach(onlookers, others, (text) => parts([{ part: "paragraph", text }], () => {})[0]);
  }

  showStage() {
    const { title, cards = [] } = this.shown.stage ?? {};
    const drawn = cards.map((/** @type {any} */ card) =>
      stageCard(card, () => this.press(opening("component", card.id))),
    );
    const all = { label: [{ text: label("allCards") }], intent: opening("components") };
    fill(
      this.panes.stage,
      el("h2", {}, title ?? label("stage")),
      cards.length ? el("div.cards", {}, drawn) : el("p.note", {}, label("noStage")),
      el(
        "div.before",
        {},
        button(all, (intent) => this.press(intent)),
      ),
    );
    fill(this.tabs.stage, label("stage"), cards.length > 0 && el("small", {}, ` ${cards.length}`));
  }

  showTalk() {
    const { said, count } = this.shown.talk;
    const pane = this.panes.talk;
    keepingToTheEnd(pane, () =>
      fill(
        pane,
        parts(said.paragraphs, () => {}),
      ),
    );
    this.remarksRead = this.tab === "talk" ? count : (this.remarksRead ?? count);
    const unread = count - Number(this.remarksRead);
    fill(this.tabs.talk, label("talk"), unread > 0 && el("small.unread", {}, ` ${unread}`));
    if (unread > 0) this.toast(pane.lastElementChild.textContent);
  }

  /** @param {string} tab */
  turnTo(tab) {
    this.tab = this.element.dataset.tab = tab;
    for (const each of TABS) this.tabs[each].setAttribute("aria-current", each === tab);
    this.composer.talk(tab === "talk");
    if (tab !== "talk") return;
    fill(this.toasts);
    this.showTalk();
  }

  /** @param {string} text */
  toast(text) {
    const toast = el("p", { dir: "auto" }, text);
    fill(this.toasts, toast);
    setTimeout(() => toast.remove(), TOAST_MS);
  }

  /** One thing at a time, so that an impatient tap pays nothing. @param {any} request */
  async act(request) {
    if (this.busy) return null;
    this.busy = true;
    this.element.classList.add("busy");
    const seen = this.shown.length;
    const reply = await this.laptop.ask({ ...request, seen });
    if (this.shown.length !== seen) this.panes.story.scrollTop = this.panes.story.scrollHeight;
    this.busy = false;
    this.element.classList.remove("busy");
    if (request.ask === "do" || reply.shows?.ok !== false) this.react(reply);
    return reply;
  }

  /** @param {any} intent */
  async press(intent) {
    if (intent.destination === "inline_fact")
      intent = { ...intent, draft: this.composer.beforeCursor() };
    const { purpose } = this.composer;
    const reply = await this.act({ ask: "do", intent, draft: this.composer.draft });
    if (intent.do === "tabletalk" && reply?.shows.ok) this.composer.sent(intent.text, purpose);
  }

  /** @param {any} reply */
  react({ shows = {}, picks, ways, book }) {
    const { sheet, composer } = this;
    if (shows.part === "menu") return sheet.menu(shows);
    if (shows.part === "article") return sheet.article(shows);
    if (shows.part === "questionnaire") return sheet.questionnaire(shows, picks);
    if (shows.part === "cardform") return sheet.cardForm(shows);
    if (shows.title) return sheet.open(shows.title, [el("p.page", {}, shows.text)]);
    if (shows.ok === false && sheet.complain(shows.text, ways)) return;
    sheet.close();
    if (book) return saveFile(book);
    if (shows.part === "insertion") {
      composer.insert(shows.text, Boolean(shows.then));
      return shows.then && this.press(shows.then);
    }
    if (shows.took) composer.sent(composer.draft);
    if (shows.returned) composer.insert(shows.returned, true);
    if (shows.text) this.toast(shows.text);
  }

  openSettings() {
    /** @param {string} name @param {string[]} values the first is the usual one */
    const setting = (name, values) =>
      choice(
        label(name),
        values.map((value) => [value, label(value)]),
        recall(name) || values[0],
        (value) => {
          remember(name, value);
          applySettings();
        },
      );
    const entries = [
      { label: [{ text: label("help"), role: "plain" }], intent: opening("help") },
      { label: [{ text: label("book"), role: "plain" }], intent: { do: "serve", name: "export" } },
    ];
    this.sheet.open(label("settings"), [
      el(
        "ul.entries",
        {},
        entries.map((each) => this.sheet.entry(each)),
      ),
      choice(label("language"), languages, language(), this.speak),
      setting("theme", ["auto", "light", "dark"]),
      setting("chime", ["on", "off"]),
    ]);
  }
}

/** The keyboard, or another tab, must not lose the end of the story. @param {HTMLElement} pane */
function followWhenResized(pane) {
  let height = 0;
  let fromTheEnd = 0;
  pane.addEventListener("scroll", () => {
    if (pane.clientHeight === height) fromTheEnd = pane.scrollHeight - pane.scrollTop - height;
  });
  new ResizeObserver(() => {
    height = pane.clientHeight;
    pane.scrollTop = pane.scrollHeight - height - fromTheEnd;
  }).observe(pane);
}

/** @param {string} book */
function saveFile(book) {
  const href = URL.createObjectURL(new Blob([book], { type: "text/html" }));
  el("a", { href, download: "story.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
