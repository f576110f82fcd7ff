import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  {
    // These also run in a page.
    files: ["src/webcl/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex: "^(?!\\./)" }] }],
      "no-restricted-globals": ["error", "process", "Buffer", "require", "setImmediate", "__dirname", "__filename"],
    },
  },
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
);
