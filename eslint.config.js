import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["data/web/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["data/web/**"], languageOptions: { globals: globals.node } },
];
