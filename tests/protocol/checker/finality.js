// finality.md: which votes count, and what they make final. Written to be plain, not quick.

import { H, hex, ensure, Waits } from "./encoding.js";
import { deepestFirst } from "./tree.js";

/** @import { Signed } from "./encoding.js" */
/** @import { Node } from "./tree.js" */
/** @typedef {{ epoch: number, node: Node }} Certificate */
/** @typedef {{ author: string, epoch: number, base: Certificate, head: Node, seen?: Node }} Vote */

const FIELDS = "kind universalis author game sitting epoch base head base_epoch seen roster".split(
  " ",
);

/** The highest first. @param {Certificate} a @param {Certificate} b */
const byRank = (a, b) => b.epoch - a.epoch || deepestFirst(a.node, b.node);

/** @param {Vote} later @param {Vote} earlier */
const covers = (later, earlier) =>
  !byRank(later.base, earlier.base) &&
  later.head.isAtOrBelow(earlier.head) &&
  (!earlier.seen || Boolean(later.seen?.isAtOrBelow(earlier.seen)));

/** The spelling of a vote. @param {Signed} signed */
export function checkSpelling({ text, body }) {
  const present = FIELDS.filter((name) => body[name] !== undefined && body[name] !== null);
  ensure(text === JSON.stringify(body, present) && body.universalis === 2, "malformed");
  ensure(
    FIELDS.slice(0, 8).every((name) => present.includes(name)),
    "malformed",
  );
  for (const epoch of [body.epoch, body.base_epoch ?? 0])
    ensure(epoch === epoch >>> 0, "malformed");
}

class Sitting {
  /** @type {Vote[]} those that count */
  votes = [];
  forked = false;

  /** @param {Node} root */
  constructor(root) {
    this.root = root;
    /** @type {Certificate} */
    this.highest = { epoch: -1, node: root };
    /** @type {Node | null} */
    this.final = root.action?.do === "start" ? null : root;
  }

  /** How many voters have such a vote. @param {number} epoch @param {(vote: Vote) => unknown} test */
  count(epoch, test) {
    return new Set(this.votes.filter((v) => v.epoch === epoch && test(v)).map((v) => v.author))
      .size;
  }

  /** @param {Certificate} certificate */
  isCertified({ epoch, node }) {
    if (epoch === -1) return node === this.root;
    const backers = this.count(
      epoch,
      (v) => v.head.isAtOrBelow(node) && node.isAtOrBelow(v.base.node),
    );
    return this.root.roster.isMajority(backers);
  }

  /** @param {Vote} vote */
  add(vote) {
    const { epoch } = vote;
    this.votes.push(vote);
    for (const node of vote.head.line()) {
      if (node.depth < this.root.depth) break;
      if (!this.isCertified({ epoch, node })) continue;
      if (byRank({ epoch, node }, this.highest) < 0) this.highest = { epoch, node };
      if (2 * this.count(epoch, (v) => v.seen?.isAtOrBelow(node)) >= this.root.voters.length) {
        if (!this.final || node.isAtOrBelow(this.final)) this.final = node;
        else if (!this.final.isAtOrBelow(node)) this.forked = true;
        break;
      }
    }
    if (this.final && !this.highest.node.isAtOrBelow(this.final)) this.forked = true;
  }

  /** The keys that have broken a promise. */
  get signedBoth() {
    const breaks = (/** @type {Vote} */ a, /** @type {Vote} */ b) =>
      a.epoch === b.epoch
        ? !covers(a, b) && !covers(b, a)
        : a.epoch < b.epoch && a.seen && byRank({ epoch: a.epoch, node: a.seen }, b.base) < 0;
    const broken = this.votes.filter((a) =>
      this.votes.some((b) => a.author === b.author && breaks(a, b)),
    );
    return broken.map((vote) => vote.author);
  }
}

export class Finality {
  /** @type {Map<Node, Sitting>} */
  #sittings = new Map();
  /** @type {Node | undefined} */
  firstFinalStart;

  /** @param {Map<string, Node>} nodes @param {string} game */
  constructor(nodes, game) {
    this.nodes = nodes;
    this.game = game;
  }

  /** @param {Node} root */
  sitting(root) {
    const sitting = this.#sittings.get(root) ?? new Sitting(root);
    this.#sittings.set(root, sitting);
    return sitting;
  }

  /** The sitting of the last final roster. @param {Node} root @returns {Sitting} */
  latest(root) {
    const { final } = this.sitting(root);
    return final && final !== root && final.isRoot ? this.latest(final) : this.sitting(root);
  }

  get signedBoth() {
    return [
      ...new Set([...this.#sittings.values()].flatMap((sitting) => sitting.signedBoth)),
    ].sort();
  }

  /** Throws Invalid, or Waits if the vote does not count yet. @param {Signed} signed */
  take(signed) {
    const { root, vote } = this.#validated(signed);
    const sitting = this.sitting(root);
    const isOpen =
      root.start === root || (root.sitting && this.sitting(root.sitting).final === root);
    const isFollowed =
      !vote.epoch || root.roster.isMajority(sitting.count(vote.epoch - 1, () => true));
    if (!isOpen || !isFollowed || !sitting.isCertified(vote.base)) throw new Waits();
    sitting.add(vote);
    if (root.action?.do === "start" && sitting.final) this.firstFinalStart ??= root;
  }

  /** @param {Signed} signed */
  #validated(signed) {
    const { author, body } = signed;
    const named = (/** @type {string} */ id) => {
      const node = this.nodes.get(hex(id));
      if (!node) throw new Waits();
      return node;
    };
    checkSpelling(signed);
    ensure(hex(body.game) === this.game, "other_game");
    const root = named(body.sitting);
    ensure(root.isRoot && root.start && root.format === 2, "false_vote");
    ensure(root.game === this.game, "other_game");
    ensure(root.voters.includes(author), "no_seat");
    const [base, head, seen] = [body.base, body.head, body.seen].map((id) => id && named(id));
    for (const node of [base, head, seen].filter(Boolean)) {
      ensure((node === root || node.sitting === root) && head.isAtOrBelow(node), "false_vote");
    }
    ensure("base_epoch" in body ? body.base_epoch <= body.epoch : base === root, "false_vote");
    const roster = head !== root && head.isRoot ? H("roster", ...head.voters) : undefined;
    ensure((body.roster && hex(body.roster)) === roster, "false_vote");
    /** @type {Vote} */
    const vote = {
      author,
      epoch: body.epoch,
      base: { epoch: body.base_epoch ?? -1, node: base },
      head,
      seen,
    };
    return { root, vote };
  }
}
