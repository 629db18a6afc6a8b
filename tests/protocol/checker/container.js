// record.md, "The file".

import * as Automerge from "@automerge/automerge";
import { ensure, sha256 } from "./encoding.js";

const MAGIC = Buffer.from("\x89UNIV-RECORD\r\n\x1a\n", "latin1");

/** @param {Buffer} file */
export function openRecord(file) {
  ensure(file.subarray(0, 16).equals(MAGIC) && file.readUInt16BE(16) === 1, "unknown");
  ensure(file.readBigUInt64BE(18) === BigInt(file.length), "length");
  ensure(sha256(file.subarray(0, -32)) === file.subarray(-32).toString("hex"), "checksum");
  const frames = [];
  for (let at = 26; at < file.length - 32; at += 4 + file.readUInt32BE(at)) {
    frames.push(file.subarray(at + 4, at + 4 + file.readUInt32BE(at)));
  }
  const manifest = JSON.parse(frames[0].toString());
  /** @type {Uint8Array[]} */
  const raws = [];
  /** @type {Record<string, string>} */
  const results = {};
  for (let place = 1; place < frames.length; place += 2) {
    /** @type {Automerge.Doc<Record<string, Uint8Array>>} */
    const document = Automerge.load(frames[place]);
    for (const [id, raw] of Object.entries(document)) {
      ensure(id === sha256(raw.subarray(0, -64)), "wrong_key");
      raws.push(raw);
    }
    Object.assign(results, JSON.parse(frames[place + 1].toString()));
  }
  ensure(raws.length === manifest.entries + manifest.votes, "count");
  return { manifest, raws, results };
}
