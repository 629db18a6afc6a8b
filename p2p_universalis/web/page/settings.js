// What this browser remembers: its secret, its drafts, its language and its colours.

import labels from "./labels.js";

/** Stands in where the browser refuses storage; then a reload forgets the seat. */
const unsaved = new Map();

/** @param {string} name @returns {string} */
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} name @param {string} value */
export function remember(name, value) {
  try {
    localStorage.setItem(name, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export const languages = Object.entries(labels).map(([code, { name }]) => [code, name]);

export function language() {
  const wanted = [recall("language"), ...navigator.languages.map((each) => each.slice(0, 2))];
  return wanted.find((code) => Object.hasOwn(labels, code)) ?? "en";
}

/** @param {string} name */
export function label(name) {
  return labels[language()][name];
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", applySettings);

export function applySettings() {
  const theme = recall("theme") || "auto";
  const dark = theme === "dark" || (theme === "auto" && prefersDark.matches);
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}
