// ledger.md, "Sealed rounds", and actions.md, "Throws".

import { createHash } from "node:crypto";
import { ensure, rising, same, tagged } from "./encoding.js";

/** @typedef {[seat: number, faces: number[]][]} Throw */

/** @param {string} round @param {Map<number, string>} secrets @param {number} count */
function stream(round, secrets, count) {
  const fields = rising(secrets.keys()).flatMap((seat) => [seat, String(secrets.get(seat))]);
  const bytes = createHash("shake256", { outputLength: 2 * count + 64 })
    .update(tagged("dice", round, ...fields))
    .digest();
  return [...bytes.filter((byte) => byte < 250)].slice(0, count).map((byte) => (byte % 10) + 1);
}

/** @param {Throw} thrown @param {number[]} side */
function score(thrown, side) {
  const faces = thrown.flatMap(([seat, faces]) => (side.includes(seat) ? faces : []));
  const hits = faces.filter((face) => face <= 5);
  return { dice: faces.length, hits: hits.length, sum: hits.reduce((a, b) => a + b, 0) };
}

/**
 * With these sides, every throw but the last is a tie that adds the right dice (X10).
 * @param {Throw[]} throws @param {number[][]} sides @param {boolean} byDefault
 */
function fits(throws, sides, byDefault) {
  return throws.every((thrown, place) => {
    const [ours, theirs] = sides.map((side) => score(thrown, side));
    if (place === throws.length - 1) return byDefault || place === 63 || ours.hits !== theirs.hits;
    const grown = [
      ours.dice + Number(ours.sum >= theirs.sum),
      theirs.dice + Number(theirs.sum >= ours.sum),
    ];
    const next = sides.map((side) => score(throws[place + 1], side).dice);
    return !byDefault && ours.hits === theirs.hits && same(next, grown);
  });
}

/** @param {any} closing @param {string} round @param {Map<number, string>} secrets */
export function checkThrows(closing, round, secrets) {
  /** @type {Throw[]} */
  const throws = closing.throws;
  const faces = throws.flat().flatMap(([, faces]) => faces);
  ensure(same(faces, stream(round, secrets, faces.length)), "false_dice");
  // Only the rules know the sides, so try each way to split the pools.
  const seats = [...new Set(throws.flat().map(([seat]) => seat))];
  const splits = Array.from({ length: 2 ** seats.length }, (_, mask) =>
    [0, 1].map((side) => seats.filter((_, place) => ((mask >> place) & 1) === side)),
  );
  const byDefault =
    "forfeit" in closing || (closing.do === "thrown-in-doubt" && throws.length === 1);
  ensure(
    splits.some((sides) => fits(throws, sides, byDefault)),
    "false_dice",
  );
}
