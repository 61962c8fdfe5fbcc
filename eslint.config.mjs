import js from "@eslint/js";
import globals from "globals";

const TOP_LEVEL_AWAIT = {
  selector: ":matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)",
  message: "otviz/render/bundler.py does not support top-level await.",
};

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  { languageOptions: { sourceType: "module", globals: globals.browser } },
  { files: ["otviz/**"], rules: { "no-restricted-syntax": ["error", TOP_LEVEL_AWAIT] } },
  { files: ["tests/js/**"], languageOptions: { globals: globals.node } },
];
