// ledger.md: judging entries, and choosing the line. It has no rules engine.

import { H, hex, Invalid, isWeak, readSigned, ensure, Waits } from "./encoding.js";
import { checkSpelling, Finality } from "./finality.js";
import { Roster } from "./roster.js";
import { Rounds } from "./rounds.js";
import { deepestFirst, Node, tipBelow } from "./tree.js";

/** @import { Signed } from "./encoding.js" */

const ONLY_IN = new Map([
  ["ack", 1],
  ["upgrade", 2],
  ["ask", 2],
  ["answer", 2],
]);

export class Ledger {
  /** @type {Map<string, Node>} */
  nodes = new Map();
  /** @type {Map<string, Signed>} */
  waiting = new Map();
  /** @type {Set<string>} */
  #held = new Set();
  #rounds = new Rounds((id) => this.#held.has(id));

  /**
   * @param {string[]} games
   * @param {string | undefined} anchor
   * @param {Record<string, string>} results the closing that each close is said to give
   */
  constructor(games, anchor, results) {
    this.games = games;
    this.anchor = anchor;
    this.results = results;
    this.finality = new Finality(this.nodes, games[games.length - 1]);
  }

  /** Take entries and votes in any order, and all that waited for them. @param {Signed[]} news */
  receive(news) {
    for (const signed of news) this.waiting.set(signed.id, signed);
    for (let before = Infinity; this.waiting.size < before;) {
      before = this.waiting.size;
      for (const signed of [...this.waiting.values()]) {
        try {
          if (signed.body.kind === "vote") this.finality.take(signed);
          else this.#enter(signed);
          this.#held.add(signed.id);
        } catch (error) {
          if (error instanceof Waits) continue;
          this.waiting.delete(signed.id);
          throw error;
        }
        this.waiting.delete(signed.id);
      }
    }
  }

  /** The last settled node, and the tip. Null if there is none, or only the rules could tell. */
  story() {
    const starts = [...this.nodes.values()].filter((node) => node.action?.do === "start");
    const hostVoted = starts.filter((start) =>
      this.finality.sitting(start).votes.some((vote) => vote.author === start.roster.keys.get(0)),
    );
    const [provisional] = (hostVoted.length ? hostVoted : starts).sort((a, b) =>
      a.id < b.id ? -1 : 1,
    );
    const first = this.anchor
      ? this.nodes.get(this.anchor)
      : (this.finality.firstFinalStart ?? provisional);
    if (first?.format === 2) {
      const { final, forked, highest } = this.finality.latest(first);
      return { settled: final, tip: tipBelow(forked && final ? final : highest.node) };
    }
    const founding = this.nodes.get(this.games[0]);
    ensure(founding, "orphan");
    const settled = this.#acked(first ?? founding);
    const tip = tipBelow(settled);
    if (first) return { settled, tip };
    return {
      settled: null,
      tip: [...(tip?.line() ?? [])].find((n) => n.format === 1 || !n.start) ?? null,
    };
  }

  /** Format 1: the deepest node that a majority has acked. @param {Node} root @returns {Node} */
  #acked(root) {
    const [deepest] = [...this.nodes.values()]
      .filter((node) => node.sitting === root && 2 * node.acks.size > root.voters.length)
      .sort(deepestFirst);
    return deepest?.isRoot ? this.#acked(deepest) : (deepest ?? root);
  }

  /** @param {Signed} signed */
  #enter(signed) {
    const { id, author, body } = signed;
    const format = body.universalis;
    ensure(format === 1 || format === 2, "other_version");
    ensure((ONLY_IN.get(body.kind) ?? format) === format, "malformed");
    if (body.kind === "founding") {
      ensure(id === this.games[0], "other_game");
      ensure(format === 1 || !isWeak(author), "weak_key");
      const roster = new Roster();
      roster.add(author);
      this.nodes.set(id, new Node(id, null, format, roster));
      return;
    }
    ensure(this.games.includes(hex(body.game)), "other_game");
    const at = this.nodes.get(hex(body.at));
    if (!at) throw new Waits();
    ensure(hex(body.game) === at.game, "other_game");
    ensure(
      body.depth === at.depth && (format !== at.format) === (body.kind === "upgrade"),
      "malformed",
    );
    const seat = at.roster.seatOf(author);
    const wasSeated = body.kind === "ack" && at.sitting?.roster.seatOf(author) !== undefined;
    ensure(seat !== undefined || wasSeated, "no_seat");
    const acked = seat === undefined ? at : this.#place(signed, at, seat);
    for (const node of acked?.line() ?? []) {
      if (!node.sitting?.voters.includes(author) || (node.format === 2 && node.sitting.start))
        break;
      node.acks.add(author);
    }
  }

  /** Returns the node that the entry acks, if any. @param {Signed} signed @param {Node} at @param {number} seat */
  #place(signed, at, seat) {
    const { id, body } = signed;
    switch (body.kind) {
      case "upgrade":
      case "move": {
        const action = body.kind === "move" ? body.action : { do: "start" };
        ensure(body.kind === "move" || body.rules_version === 2, "other_version");
        ensure(action.do !== "start" || !at.start, "against_rules");
        if (action.do === "disclose") checkDisclosure(at, seat, action);
        const roster = at.roster.afterMove(seat, action, body.universalis);
        return this.#grow(new Node(id, at, body.universalis, roster, { seat, action }));
      }
      case "close": {
        const text = this.results[id] ?? "{}";
        const closing = JSON.parse(text);
        const { listed, carried } = this.#rounds.close(body, at, closing);
        const node = H(
          "close",
          at.id,
          Buffer.from(text).toString("hex"),
          ...(listed?.values() ?? []),
        );
        const roster = carried
          ? at.roster.afterMotion(carried, body.universalis)
          : at.roster.copy();
        return (
          this.nodes.get(node) ??
          this.#grow(new Node(node, at, at.format, roster, { closing, listed }))
        );
      }
      case "commit":
      case "reveal":
      case "ballot":
        this.#rounds.file(signed, at, seat);
        return at;
      case "ack":
        return at;
      case "ask":
      case "answer":
        ensure(at.start, "malformed");
        for (const raw of body.votes ?? []) {
          const vote = readSigned(Buffer.from(raw, "base64"));
          checkSpelling(vote);
          ensure(vote.body.author === body.to && vote.body.sitting === body.sitting, "false_vote");
        }
        return null;
      case "talk":
      case "watch":
        return null;
      default:
        throw new Invalid("malformed");
    }
  }

  /** @param {Node} node */
  #grow(node) {
    this.nodes.set(node.id, node);
    return node;
  }
}

/** @param {Node} at @param {number} seat @param {any} action */
function checkDisclosure(at, seat, { scene, amount, salt }) {
  const auction = [...at.line()].find(
    (node) => node.closing?.do === "bids" && node.scenes === scene,
  );
  const debt = auction?.closing.withheld?.find((/** @type {any[]} */ pair) => pair[0] === seat);
  ensure(debt, "against_rules");
  const [game, round, commitment] = hex(debt[1]).match(/.{64}/g) ?? [];
  ensure(
    game && H("commit", game, round, seat, amount, hex(salt ?? "")) === commitment,
    "false_reveal",
  );
}
