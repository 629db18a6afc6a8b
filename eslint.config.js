import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/", "**/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["p2p_universalis/web/page/*.js"], languageOptions: { globals: globals.browser } },
];
