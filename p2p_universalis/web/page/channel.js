// The page's end of the sealed channel. See protocol/phones.md and web/channel.py.

/** @type {import("tweetnacl")} Browsers withhold `crypto.subtle` from a plain HTTP page. */
const nacl = Reflect.get(window, "nacl");

export const SECRET_BYTES = 16;
const PADDING = 512;
const FROM_PAGE = 1;
const FROM_LAPTOP = 2;

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {string} purpose @param {...Uint8Array} parts */
function hash(purpose, ...parts) {
  const bytes = [utf8(`universalis phones 1 ${purpose}`), ...parts].flatMap((part) => [...part]);
  return nacl.hash(Uint8Array.from(bytes));
}

/** @param {number} direction @param {number} count */
function nonce(direction, count) {
  const bytes = new Uint8Array(nacl.secretbox.nonceLength);
  bytes[0] = direction;
  new DataView(bytes.buffer).setBigUint64(bytes.length - 8, BigInt(count));
  return bytes;
}

export function newSecret() {
  return btoa(String.fromCharCode(...nacl.randomBytes(SECRET_BYTES)));
}

export function newId() {
  return [...nacl.randomBytes(8)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} written in either kind of Base64 @returns {Uint8Array[]} one, or none */
export function readSecret(written) {
  if (!/^[\w+/-]{22}(==)?$/.test(written)) return [];
  const bytes = atob(written.replaceAll("-", "+").replaceAll("_", "/"));
  return [Uint8Array.from(bytes, (letter) => letter.charCodeAt(0))];
}

export class Channel {
  /** @param {Uint8Array[]} secrets the laptop takes the first that it knows */
  constructor(secrets) {
    this.secrets = secrets;
    this.keys = nacl.box.keyPair();
    /** @type {Uint8Array | null} */
    this.key = null;
    this.sent = 0;
    this.received = 0;
  }

  hello() {
    const ours = this.keys.publicKey;
    const tags = this.secrets.flatMap((secret) => [...hash("tag", ours, secret).slice(0, 16)]);
    return Uint8Array.from([...ours, ...tags]);
  }

  /** @param {Uint8Array} reply */
  agree(reply) {
    const theirs = reply.slice(0, 32);
    const shared = nacl.box.before(theirs, this.keys.secretKey);
    this.key = hash("key", this.keys.publicKey, theirs, shared, this.secrets[reply[32]]).slice(
      0,
      32,
    );
  }

  /** @param {object} message */
  seal(message) {
    if (!this.key) throw new Error("no key yet");
    const bytes = utf8(JSON.stringify(message));
    const padded = new Uint8Array(Math.ceil(bytes.length / PADDING) * PADDING).fill(32);
    padded.set(bytes);
    return nacl.secretbox(padded, nonce(FROM_PAGE, ++this.sent), this.key);
  }

  /** @param {Uint8Array} frame @returns {any} null if it is not the laptop's next message */
  open(frame) {
    const bytes =
      this.key && nacl.secretbox.open(frame, nonce(FROM_LAPTOP, ++this.received), this.key);
    return bytes && JSON.parse(new TextDecoder().decode(bytes));
  }
}
