// ledger.md, "Entries" and "Sittings": the nodes, and the stretches under one roster.

import { same } from "./encoding.js";

/** @import { Roster } from "./roster.js" */

export class Node {
  /** @type {Node[]} branches are not among them */
  children = [];
  /** @type {Set<string>} format 1: the voters whose acks count for it */
  acks = new Set();

  /**
   * @param {string} id
   * @param {Node | null} parent
   * @param {number} format
   * @param {Roster} roster
   * @param {{ seat?: number, action?: any, closing?: any, listed?: Map<number, string> }} made
   */
  constructor(id, parent, format, roster, { seat, action, closing, listed } = {}) {
    this.id = id;
    this.parent = parent;
    this.format = format;
    this.roster = roster;
    this.seat = seat;
    this.action = action;
    this.closing = closing;
    const above = action?.do === "branch" ? null : parent;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {string} */
    this.game = above?.game ?? id;
    /** @type {Node | null} null in the lobby */
    this.start = ["start", "branch"].includes(action?.do) ? this : (parent?.start ?? null);
    /** @type {boolean} */
    this.isRoot =
      !above || this.start === this || !same(roster.sortedKeys, above.roster.sortedKeys);
    /** @type {Node | null} the root of the sitting that it belongs to */
    this.sitting = above && (above.isRoot ? above : above.sitting);
    /** @type {number} how many auctions have closed */
    this.scenes = (parent?.scenes ?? 0) + Number(closing?.do === "bids");
    /** @type {Map<number, string> | undefined} the commitments of a sealed auction that is open */
    this.seal = closing?.do === "bids" ? undefined : (listed ?? above?.seal);
    above?.children.push(this);
  }

  /** The voters of the sitting that begins here. */
  get voters() {
    return this.start ? this.roster.sortedKeys : [this.roster.keys.get(0)];
  }

  /** It, its parent, and so on. @returns {Generator<Node>} */
  *line() {
    for (let node = /** @type {Node | null} */ (this); node; node = node.parent) yield node;
  }

  /** @param {Node} other */
  isAtOrBelow(other) {
    for (const node of this.line()) if (node.depth <= other.depth) return node === other;
    return false;
  }
}

/** Deepest first, then the lowest id. @param {Node} a @param {Node} b */
export const deepestFirst = (a, b) => b.depth - a.depth || (a.id < b.id ? -1 : Number(a.id > b.id));

/**
 * Follow the best children to the tip. Null where only the rules know whose turn it was.
 * @param {Node} node
 * @returns {Node | null}
 */
export function tipBelow(node) {
  while (node.children.length) {
    const most = Math.max(...node.children.map((child) => child.acks.size));
    const acked = node.children.filter((child) => child.acks.size === most);
    const closes = acked.filter((child) => child.closing);
    const best = closes.length ? closes : acked;
    if (best.some((child) => child.seat !== best[0].seat)) return null;
    node = best.sort(deepestFirst)[0];
  }
  return node;
}
