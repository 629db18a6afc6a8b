// The connection to the laptop. It comes back by itself, and asks again what went unanswered.

import { Channel, newId, readSecret } from "./channel.js";
import { language, recall } from "./settings.js";

const BEAT_MS = 3000;
const SILENCE_MS = 8000;
const LONGEST_PAUSE_MS = 2000;
/** @type {Record<number, string>} The close codes after which trying again would not help. */
const FINAL = { 4001: "unknown", 4002: "crowded" };

export const watching = location.pathname === "/watch";

export class Laptop {
  /**
   * @param {(message: any, fresh: boolean) => void} hear `fresh`: it replaces all that was shown
   * @param {(trouble: string) => void} report the name of a label, or "" when all is well
   */
  constructor(hear, report) {
    this.hear = hear;
    this.report = report;
    /** @type {WebSocket | null} */
    this.socket = null;
    /** @type {Channel | null} Set while messages can be sent. */
    this.channel = null;
    /** @type {Map<string, {request: any, resolve: (reply: any) => void}>} */
    this.unanswered = new Map();
    this.heardAt = 0;
    this.pause = 0;
    this.timer = 0;
    // A locked phone's socket dies without a word, and its timers stand still.
    const wake = () => {
      const quiet = !this.socket || Date.now() - this.heardAt > BEAT_MS + 1000;
      if (quiet && !document.hidden) this.connect();
    };
    document.addEventListener("visibilitychange", wake);
    for (const event of ["pageshow", "online"]) addEventListener(event, wake);
    addEventListener("pagehide", () => this.hangUp());
    addEventListener("hashchange", () => this.connect());
  }

  connect() {
    this.hangUp();
    const own = watching ? [] : readSecret(recall("secret"));
    const secrets = [...own, ...readSecret(location.hash.slice(1))];
    if (!secrets.length) return this.report("unknown");
    const channel = new Channel(secrets);
    const socket = (this.socket = new WebSocket(`ws://${location.host}/socket`));
    let fresh = true;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(channel.hello());
    socket.onclose = ({ code }) => this.lost(code);
    socket.onmessage = ({ data }) => {
      this.expectMore();
      if (!channel.key) return this.begin(channel, new Uint8Array(data));
      const message = channel.open(new Uint8Array(data));
      if (!message) return this.lost();
      this.pause = 0;
      this.report("");
      if (message.beat) return this.tell({ ask: "beat" });
      this.unanswered.get(message.re)?.resolve(message);
      this.unanswered.delete(message.re);
      this.hear(message, fresh && "show" in message);
      fresh &&= !("show" in message);
    };
    this.expectMore();
  }

  /** @param {Channel} channel @param {Uint8Array} reply */
  begin(channel, reply) {
    channel.agree(reply);
    this.channel = channel;
    this.tell({ ask: "language", language: language() });
    for (const { request } of this.unanswered.values()) this.tell({ ...request, again: true });
  }

  expectMore() {
    this.heardAt = Date.now();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.lost(), SILENCE_MS);
  }

  hangUp() {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = this.channel = null;
  }

  lost(code = 0) {
    this.hangUp();
    this.report(FINAL[code] ?? "lost");
    if (FINAL[code]) return;
    this.timer = window.setTimeout(() => this.connect(), this.pause);
    this.pause = Math.min(this.pause + 250, LONGEST_PAUSE_MS);
  }

  /** It is dropped if there is no connection. @param {object} request */
  tell(request) {
    if (this.channel) this.socket?.send(this.channel.seal(request));
  }

  /** It waits for a connection. @param {object} asked @returns {Promise<any>} */
  ask(asked) {
    const request = { ...asked, id: newId() };
    this.tell(request);
    return new Promise((resolve) => this.unanswered.set(request.id, { request, resolve }));
  }
}

/**
 * For hints that follow the typing: one question at a time, and then the latest.
 * @param {() => Promise<void>} ask
 */
export function oneAtATime(ask) {
  let busy = false;
  let due = false;
  return async () => {
    due = true;
    if (busy) return;
    for (busy = true; due;) {
      due = false;
      await ask();
    }
    busy = false;
  };
}
