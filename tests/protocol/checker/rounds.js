// ledger.md, "Rounds": commits, reveals and ballots, and what a close may say of them.

import { checkThrows } from "./dice.js";
import { H, hex, Invalid, ensure, rising, same, Waits } from "./encoding.js";

/** @import { Signed } from "./encoding.js" */
/** @import { Node } from "./tree.js" */
/** @typedef {{ key: string, isAuction: boolean, opening: Node }} Round */
/** @typedef {{ seat: number, author: string, digest: string }} Commit */
/**
 * @typedef {Commit & { value: number, salt: string, named: Map<number, string>, behind: Reveal[] }} Reveal
 * @typedef {{ commit?: Commit, reveal?: Reveal, ballot?: { seat: number, action: any } }} Filed
 */

/** The round with this key. An auction is taken to open where the one before it closed. */
function roundAt(/** @type {Node} */ at, /** @type {string} */ key) {
  const line = [...at.line()];
  const opening = line.find((node) => H("round", at.game, node.id) === key);
  if (opening) return { key, isAuction: false, opening };
  const keyNodes = at.format === 1 ? [at.start] : line.filter((node) => node.game === at.game);
  ensure(
    keyNodes.some((node) => node && H("auction", node.id, at.scenes + 1) === key),
    "no_such_round",
  );
  const last = line.find((node) => node.closing?.do === "bids" || node.action?.do === "start");
  ensure(last, "no_such_round");
  return { key, isAuction: true, opening: last };
}

/** The seats that have been there all along, and so must take part. */
function alwaysPresent(/** @type {Node} */ at, /** @type {Node} */ since) {
  const later = [...at.line()].filter((node) => node.depth > since.depth);
  const out = [...since.roster.excused, ...later.flatMap((node) => node.roster.putOut)];
  return [...at.roster.keys.keys()].filter((seat) => !out.includes(seat));
}

/** @param {Reveal[]} reveals */
const agree = (reveals) =>
  reveals.every((a) => reveals.every((b) => a.named.get(b.seat) === b.digest));

/** @param {{ seat: number }[]} ballots @param {number[]} seats */
const includeAll = (ballots, seats) =>
  seats.every((seat) => ballots.some((each) => each.seat === seat));

export class Rounds {
  /** @type {Map<string, Filed & { round: string }>} */
  #filed = new Map();
  /** @type {(id: string) => boolean} */
  #holds;

  /** @param {(id: string) => boolean} holds */
  constructor(holds) {
    this.#holds = holds;
  }

  /** A commit, reveal or ballot. @param {Signed} signed @param {Node} at @param {number} seat */
  file({ id, author, body }, at, seat) {
    const round = roundAt(at, hex(body.round));
    /** @type {Filed} */
    const filed = {};
    if (body.kind === "ballot") filed.ballot = { seat, action: body.action };
    if (body.kind === "reveal") filed.reveal = this.#reveal(body, at, round, seat);
    if (body.kind === "commit") {
      ensure(!at.seal, "no_such_round");
      filed.commit = { seat, author, digest: hex(body.digest) };
    }
    this.#filed.set(id, { round: round.key, ...filed });
  }

  /**
   * Check a closing against its evidence.
   * @param {any} body @param {Node} at @param {any} closing
   * @returns {{ listed?: Map<number, string>, carried?: any }}
   */
  close(body, at, closing) {
    const round = roundAt(at, hex(body.round));
    if (round.isAuction && at.format === 2 && !at.seal) {
      return { listed: this.#seal(body, at, round, closing) };
    }
    const isSealed = (/** @type {string} */ id) => this.#filed.get(hex(id))?.reveal;
    this.#await(body.evidence);
    if (round.isAuction || (closing.throws && body.evidence.every(isSealed))) {
      this.#result(body, at, round, closing);
      return {};
    }
    return { carried: this.#verdict(body, at, round, closing) };
  }

  /** @param {string[]} ids */
  #await(ids) {
    if (!ids.map(hex).every(this.#holds)) throw new Waits();
  }

  /**
   * @template {keyof Filed} K
   * @param {K} kind @param {string[]} ids @param {Round} round @param {string} flaw
   */
  #named(kind, ids, round, flaw) {
    this.#await(ids);
    return ids.map((id) => {
      const filed = this.#filed.get(hex(id));
      const found = filed?.round === round.key ? filed[kind] : undefined;
      if (!found) throw new Invalid(flaw);
      return /** @type {NonNullable<Filed[K]>} */ (found);
    });
  }

  /** @param {any} body @param {Node} at @param {Round} round @param {number} seat @returns {Reveal} */
  #reveal(body, at, round, seat) {
    const salt = hex(body.salt);
    const digest = H("commit", at.game, round.key, seat, body.value, salt);
    const opened = { seat, author: hex(body.author), digest, value: body.value, salt };
    if (round.isAuction && at.format === 2) {
      ensure(at.seal, "early_reveal");
      ensure(at.seal.has(seat), "no_such_round");
      ensure(!body.commits.length && !body.after && at.seal.get(seat) === digest, "false_reveal");
      return { ...opened, named: at.seal, behind: [] };
    }
    const commits = this.#named("commit", body.commits, round, "false_reveal");
    const after = this.#named("reveal", body.after ?? [], round, "false_reveal");
    ensure(includeAll(commits, alwaysPresent(at, round.opening)), "early_reveal");
    const named = new Map(commits.map((commit) => [commit.seat, commit.digest]));
    const reveal = { ...opened, named, behind: after.flatMap((each) => [each, ...each.behind]) };
    ensure(named.size === commits.length && agree([reveal, ...reveal.behind]), "false_reveal");
    ensure(round.isAuction ? !after.length : !body.value, "false_reveal");
    return reveal;
  }

  /** @param {any} body @param {Node} at @param {Round} round @param {any} closing */
  #seal(body, at, round, closing) {
    const commits = this.#named("commit", body.evidence, round, "false_close");
    const listed = new Map(commits.sort((a, b) => a.seat - b.seat).map((c) => [c.seat, c.digest]));
    ensure(listed.size === commits.length, "false_close");
    ensure(
      commits.every(({ seat, author }) => at.roster.keys.get(seat) === author),
      "false_close",
    );
    ensure(includeAll(commits, alwaysPresent(at, round.opening)), "false_close");
    ensure(same(closing, { do: "seal", seats: rising(listed.keys()) }), "false_result");
    return listed;
  }

  /** The bids or the dice. @param {any} body @param {Node} at @param {Round} round @param {any} closing */
  #result(body, at, round, closing) {
    const evidence = this.#named("reveal", body.evidence, round, "false_close");
    const counted = [...new Set(evidence.flatMap((each) => [each, ...each.behind]))];
    const sealedAt = [...at.line()].find((node) => at.seal && node.closing?.do === "seal");
    const due = alwaysPresent(at, sealedAt ?? round.opening).filter(
      (s) => !at.seal || at.seal.has(s),
    );
    ensure(agree(counted) && includeAll(counted, due), "false_close");
    ensure(
      counted.every(({ seat, digest }) => !at.seal || at.seal.get(seat) === digest),
      "false_close",
    );
    const shown = at.seal ? [...at.seal] : counted.flatMap((each) => [...each.named]);
    const withheld = rising(new Set(shown.map(([seat]) => seat))).filter(
      (s) => !includeAll(counted, [s]),
    );
    if (!round.isAuction) {
      const inDoubt = at.format === 2 && closing.do === "thrown-in-doubt";
      ensure(closing.do === "thrown" || inDoubt, "false_result");
      ensure(
        !inDoubt || closing.withheld?.every((/** @type {number} */ s) => withheld.includes(s)),
        "false_result",
      );
      ensure(!("forfeit" in closing) || !due.includes(closing.forfeit), "false_result");
      checkThrows(closing, round.key, new Map(counted.map(({ seat, salt }) => [seat, salt])));
      return;
    }
    const tokens = withheld
      .filter((seat) => at.roster.keys.has(seat))
      .map((seat) => {
        const digests = shown
          .filter(([whose]) => whose === seat)
          .map(([, digest]) => digest)
          .sort();
        const times = (/** @type {string} */ digest) =>
          digests.filter((each) => each === digest).length;
        const [digest] = digests.toSorted((a, b) => times(b) - times(a));
        return [seat, Buffer.from(at.game + round.key + digest, "hex").toString("base64")];
      });
    const bids = counted.sort((a, b) => a.seat - b.seat).map(({ seat, value }) => [seat, value]);
    ensure(
      same(closing, { do: "bids", bids, ...(tokens.length && { withheld: tokens }) }),
      "false_result",
    );
  }

  /**
   * actions.md, "Verdicts". Returns the motion, if it has carried.
   * @param {any} body @param {Node} at @param {Round} round @param {any} closing
   */
  #verdict(body, at, round, closing) {
    const ballots = this.#named("ballot", body.evidence, round, "false_close");
    if (closing.do === "thrown") {
      const entered = ballots.map(({ seat, action }) => [action.owner ?? seat, action.faces]);
      ensure(same(closing.throws.flat().toSorted(), entered.sort()), "false_result");
      return undefined;
    }
    const votes = (/** @type {boolean} */ yes) =>
      ballots.filter((b) => b.action.yes === yes).map((b) => b.seat);
    const yes = new Set(votes(true));
    if (closing.do === "fine-voted") {
      ensure(same([closing.yes, closing.no], [rising(yes), rising(votes(false))]), "false_result");
      return undefined;
    }
    const { roster } = at;
    const { seat: proposer, action } = round.opening;
    ensure(
      closing.do === "decided" && action?.do === "propose" && proposer !== undefined,
      "false_result",
    );
    const mayNeedAll = ["resolve", "call-off"].includes(action.motion.do);
    if (!["seat", "reseat"].includes(action.motion.do) && !roster.excused.has(proposer))
      yes.add(proposer);
    if (mayNeedAll) for (const seat of roster.excused) yes.add(seat);
    const enough = roster.isMajority(yes.size);
    ensure(
      closing.carried === enough || (mayNeedAll && enough && yes.size < roster.keys.size),
      "false_result",
    );
    return closing.carried ? action.motion : undefined;
  }
}
