// Who is seated and who is present: the little of actions.md that signatures depend on.

import { hex, isWeak, ensure } from "./encoding.js";

export class Roster {
  /** @type {Map<number, string>} each seat's signing key */
  keys = new Map();
  /** @type {Set<number>} */
  excused = new Set();
  /** @type {number[]} whom this very node puts out of an open sealed round */
  putOut = [];
  nextSeat = 0;

  copy() {
    const { keys, excused, nextSeat } = this;
    return Object.assign(new Roster(), {
      keys: new Map(keys),
      excused: new Set(excused),
      nextSeat,
    });
  }

  /** @param {string} key */
  seatOf(key) {
    return [...this.keys].find(([, held]) => held === key)?.[0];
  }

  get sortedKeys() {
    return [...this.keys.values()].sort();
  }

  /** @param {number} count */
  isMajority(count) {
    return 2 * count > this.keys.size;
  }

  /** @param {string} key */
  add(key) {
    this.keys.set(this.nextSeat++, key);
  }

  /** @param {number} seat @param {any} action @param {number} format */
  afterMove(seat, action, format) {
    const next = this.copy();
    const seating = action.motion ?? action;
    const seats = ["admit", "seat", "reseat"].includes(seating.do);
    const key = seats ? hex(seating.key).slice(0, 64) : "";
    const entering = action.do === "start" ? this.sortedKeys : seats ? [key] : [];
    ensure(format === 1 || !entering.some(isWeak), "weak_key");
    ensure(!["admit", "dismiss", "start"].includes(action.do) || seat === 0, "against_rules");
    next.excused.delete(seat);
    if (action.do === "admit") next.add(key);
    if (action.do === "dismiss") next.keys.delete(action.seat);
    if (action.do === "away") next.#excuse([seat]);
    if (action.do === "branch")
      next.#leave([...this.keys.keys()].filter((s) => !action.keep.includes(s)));
    return next;
  }

  /** @param {any} motion one that has carried @param {number} format */
  afterMotion(motion, format) {
    const next = this.copy();
    if (motion.do === "seat" && format === 1) next.putOut.push(next.nextSeat);
    if (motion.do === "seat") next.add(hex(motion.key).slice(0, 64));
    if (motion.do === "reseat") next.keys.set(motion.seat, hex(motion.key).slice(0, 64));
    if (motion.do === "remove") next.#leave([motion.seat]);
    if (motion.do === "excuse") next.#excuse(motion.seats);
    return next;
  }

  /** @param {number[]} seats */
  #excuse(seats) {
    this.putOut.push(...seats);
    if (this.isMajority(this.keys.size - this.excused.size - seats.length)) {
      for (const seat of seats) this.excused.add(seat);
    }
  }

  /** @param {number[]} seats */
  #leave(seats) {
    this.putOut.push(...seats);
    for (const seat of seats) {
      this.keys.delete(seat);
      this.excused.delete(seat);
    }
    if (!this.isMajority(this.keys.size - this.excused.size)) this.excused.clear();
  }
}
