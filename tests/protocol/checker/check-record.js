// node check-record.js FILE…
// Checks each record from protocol/ alone, and prints a line of JSON for it. Exits with 1 if any is bad.

import { readFileSync } from "node:fs";
import { openRecord } from "./container.js";
import { hex, Invalid, readSigned, ensure } from "./encoding.js";
import { Ledger } from "./ledger.js";

/** @param {Buffer} file */
function check(file) {
  const { manifest, raws, results } = openRecord(file);
  const { games, anchor } = manifest.lineage;
  const ledger = new Ledger(games.map(hex), anchor ? hex(anchor) : undefined, results);
  const signed = raws.map(readSigned);
  const depth = (/** @type {{ body: any }} */ { body }) =>
    body.kind === "vote" ? 2 ** 32 : (body.depth ?? -1);
  ledger.receive(signed.sort((a, b) => depth(a) - depth(b)));
  ensure(!ledger.waiting.size, "orphan");
  const first = anchor && ledger.nodes.get(hex(anchor));
  ensure(!anchor || (first?.start === first && first?.game === hex(games.at(-1))), "other_game");
  const { settled, tip } = ledger.story();
  const line = [...((tip ?? settled)?.line() ?? [])].reverse();
  const closings = line.map((node) => node.closing ?? {});
  return {
    format: line.at(-1)?.format,
    signatures: signed.length,
    settled: settled?.id,
    tip: tip?.id,
    seats: line.at(-1)?.roster.keys.size,
    lost: ledger.nodes.size - line.length,
    auctions: closings.filter((closing) => closing.bids),
    rolls: closings.filter((closing) => closing.throws),
    disclosed: line
      .filter((node) => node.action?.do === "disclose")
      .map((node) => node.action.amount),
    signed_both: ledger.finality.signedBoth,
  };
}

for (const path of process.argv.slice(2)) {
  try {
    console.log(JSON.stringify(check(readFileSync(path))));
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    console.log(JSON.stringify({ flaw: error.message }));
    process.exitCode = 1;
  }
}
