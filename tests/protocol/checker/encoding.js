// ledger.md, "Keys" and "Encoding". Ids, keys and hashes are kept as hexadecimal strings.

import { createHash, createPublicKey, verify } from "node:crypto";

/** Its message is the flaw, in the words of the vectors where they have one. */
export class Invalid extends Error {}

/** Something named is not here yet. */
export class Waits extends Error {}

/** @type {(condition: unknown, flaw: string) => asserts condition} */
export const ensure = (condition, flaw) => {
  if (!condition) throw new Invalid(flaw);
};

/** @param {string} base64 */
export const hex = (base64) => Buffer.from(base64, "base64").toString("hex");

/** @param {Uint8Array} bytes */
export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** @param {string} tag @param {(string | number)[]} fields bytes in hexadecimal, or integers */
export function tagged(tag, ...fields) {
  const parts = fields.map((field) =>
    Buffer.from(typeof field === "number" ? field.toString(16).padStart(16, "0") : field, "hex"),
  );
  return Buffer.concat(
    [Buffer.from(`universalis/1/${tag}`), ...parts].flatMap((part) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(part.length);
      return [length, part];
    }),
  );
}

/** @param {string} tag @param {(string | number)[]} fields */
export const H = (tag, ...fields) => sha256(tagged(tag, ...fields));

const P = 2n ** 255n - 19n;
const C = 2707385501144840649318225287225658788936804267575313519463743609750303402022n;

/** @param {string} key */
export function isWeak(key) {
  const y = BigInt(`0x${Buffer.from(key, "hex").reverse().toString("hex")}`) % 2n ** 255n;
  return y >= P || [0n, 1n, P - 1n, C, P - C].includes(y);
}

/** @typedef {{ id: string, author: string, text: string, body: any }} Signed */

/** An entry or a vote whose signature is good. @param {Uint8Array} raw @returns {Signed} */
export function readSigned(raw) {
  const bytes = raw.subarray(0, -64);
  const text = Buffer.from(bytes).toString();
  const body = JSON.parse(text);
  ensure(raw.length <= (body.kind === "vote" ? 1024 : 65536), "too_large");
  const x = Buffer.from(body.author, "base64").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  ensure(verify(null, bytes, key, raw.subarray(-64)), "forged");
  return { id: sha256(bytes), author: hex(body.author), text, body };
}

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {Iterable<number>} numbers */
export const rising = (numbers) => [...numbers].sort((a, b) => a - b);
