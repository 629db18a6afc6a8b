// A double tap counts once. The laptop answers between the two, so the second would press
// whatever has taken the button's place.

const WITHIN_MS = 300;
const WITHIN_PX = 24;

export function ignoreSecondTaps() {
  let last = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
  /** @param {MouseEvent} event */
  function check(event) {
    const { target, timeStamp, clientX, clientY } = event;
    if (!event.detail || !(target instanceof Element)) return; // A key or a script.
    const near = Math.hypot(clientX - last.clientX, clientY - last.clientY) < WITHIN_PX;
    // Each tap on a tick box goes on to its next setting.
    const presses = target.matches("dialog") || target.closest("button:not(.tick)");
    if (presses && near && timeStamp - last.timeStamp < WITHIN_MS) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { timeStamp, clientX, clientY };
  }
  addEventListener("click", check, { capture: true });
}
