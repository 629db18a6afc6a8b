// node run-vectors.js FOLDER
// Prints, as JSON, what this checker makes of the vectors of format 2 (protocol/vectors/README.md).

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { H, Invalid, isWeak, readSigned, sha256 } from "./encoding.js";
import { checkSpelling } from "./finality.js";
import { Ledger } from "./ledger.js";

/** @param {string} name */
const load = (name) => JSON.parse(readFileSync(join(process.argv[2], `${name}.json`), "utf8"));

/** @param {any} vector */
const read = ({ body, signature }) =>
  readSigned(Buffer.concat([Buffer.from(body), Buffer.from(signature, "hex")]));

/** @param {() => unknown} attempt */
function flawOf(attempt) {
  try {
    attempt();
    return null;
  } catch (error) {
    if (error instanceof Invalid) return error.message;
    throw error;
  }
}

const cases = load("ledgers");

/** @param {string} name @returns {any[]} */
const stepsOf = (name) => [
  ...(cases[name].extends ? stepsOf(cases[name].extends) : []),
  ...cases[name].steps,
];

/** @param {string} name */
function play(name) {
  const ledger = new Ledger(cases[name].games, cases[name].anchor, {});
  const steps = stepsOf(name).map((step) => {
    const id = sha256(Buffer.from(step.body));
    if (step.closing) ledger.results[id] = JSON.stringify(step.closing);
    const flaw =
      step.flaw === "against_rules" ? step.flaw : flawOf(() => ledger.receive([read(step)]));
    const { settled, tip } = ledger.story();
    return {
      flaw,
      waits: ledger.waiting.has(id),
      final: settled?.id ?? null,
      tip: tip?.id ?? null,
    };
  });
  return { steps, signed_both: ledger.finality.signedBoth };
}

const { votes } = load("entries");
const { rosters, weak, sound } = load("keys");
console.log(
  JSON.stringify({
    ledgers: Object.fromEntries(Object.keys(cases).map((name) => [name, play(name)])),
    votes: [...votes.valid, ...votes.invalid].map((vote) =>
      flawOf(() => checkSpelling(read(vote))),
    ),
    rosters: rosters.map((/** @type {any} */ { keys }) => H("roster", ...keys.sort())),
    weak: [...weak, ...sound].filter(isWeak),
  }),
);
