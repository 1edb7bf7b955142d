import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "data/web/client/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["data/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["clients/javascript/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["data/web/**", "clients/**"], languageOptions: { globals: globals.node } },
];
