import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["js/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: ["bundlers/**", "js/node.js", "scripts/**", "test/**"],
    languageOptions: { globals: globals.node },
  },
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
];
