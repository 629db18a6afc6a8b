// Keeps what the laptop has shown, and hands it to the screen that the laptop names.

import { DoorScreen, NoteScreen } from "./door.js";
import { el, fill } from "./dom.js";
import { ignoreSecondTaps } from "./double_taps.js";
import { Laptop } from "./laptop.js";
import { useBadges } from "./parts.js";
import { RoomScreen } from "./room.js";
import { SeatScreen } from "./seat.js";
import { applySettings, label, remember } from "./settings.js";

const SCREENS = {
  door: DoorScreen,
  waiting: NoteScreen,
  gone: NoteScreen,
  seat: SeatScreen,
  room: RoomScreen,
};
const KEYBOARD_LEAVES_PX = 440;
const BETWEEN_REDRAWS_MS = 5000;

/** @type {Record<string, any>} */
let shown = {};
/** @type {any} */
let screen = null;
let trouble = "";
let redrawnAt = 0;
const banner = el("div.banner", { role: "alert" });
const holder = el("div.screen");
const laptop = new Laptop(hear, report);

/** @param {any} message @param {boolean} fresh */
function hear({ show, news = [] }, fresh) {
  if (show) {
    const moved = show.screen && show.screen !== shown.screen;
    shown = { ...(fresh ? {} : shown), ...show };
    if (show.badges) useBadges(show.badges);
    if (moved) build();
    else
      screen.show(
        shown,
        (/** @type {string[]} */ ...names) => fresh || names.some((name) => name in show),
      );
  }
  for (const text of news) screen.toast?.(text);
}

function build() {
  if (shown.screen === "seat") remember("seated", "yes");
  screen = new SCREENS[/** @type {keyof typeof SCREENS} */ (shown.screen)](laptop, speak);
  fill(holder, screen.element);
  screen.show(shown, () => true);
}

/** @param {string} code */
function speak(code) {
  remember("language", code);
  applySettings();
  laptop.tell({ ask: "language", language: code });
  build();
}

/** @param {string} now */
function report(now) {
  if (now === trouble) return;
  trouble = now;
  const again = el(
    "button.chip",
    { type: "button", onclick: () => laptop.connect() },
    label("continue"),
  );
  const words = now === "lost" && !screen ? "connecting" : now;
  fill(banner, now && el("p", {}, label(words)), now === "crowded" && again);
}

/** Drafts are stored as they are typed, so a new screen has them. @param {any} error */
function outlive(error) {
  // The browser's own remarks have no error, and a screen that always fails must not spin.
  if (!error || Date.now() - redrawnAt < BETWEEN_REDRAWS_MS) return;
  redrawnAt = Date.now();
  // Never its message, which may quote the secret or a bid.
  const places = String(error.stack).match(/\b[a-z]{1,20}\.js:\d{1,6}/g) ?? [];
  laptop.ask({ ask: "error", places: places.slice(0, 10) });
  const [sheet, typingIn] = [screen?.sheet, document.activeElement];
  if (shown.screen) build();
  if (sheet?.element.open && sheet.complaint && screen.sheet)
    screen.sheet = sheet.takeThePlaceOf(screen.sheet);
  if (typingIn instanceof HTMLElement) (document.getElementById(typingIn.id) ?? typingIn).focus();
}

/** Safari lays the keyboard over the page, so the page follows what is left in sight. */
function fitToTheKeyboard() {
  const { height, offsetTop, scale } = visualViewport ?? {
    height: innerHeight,
    offsetTop: 0,
    scale: 1,
  };
  if (scale > 1.01) return; // Zoomed in to read.
  const root = document.documentElement;
  root.style.setProperty("--height", `${height}px`);
  root.style.setProperty("--top", `${offsetTop}px`);
  root.classList.toggle("low", height < KEYBOARD_LEAVES_PX);
  if (document.activeElement?.matches("input"))
    document.activeElement.scrollIntoView({ block: "nearest" });
}

for (const event of ["resize", "scroll"]) visualViewport?.addEventListener(event, fitToTheKeyboard);
addEventListener("error", (event) => outlive(event.error));
addEventListener("unhandledrejection", (event) => outlive(event.reason));
ignoreSecondTaps();
fitToTheKeyboard();
applySettings();
fill(document.body, banner, holder);
report("connecting");
laptop.connect();
