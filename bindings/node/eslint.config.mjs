import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const api = { webcl: false, WebCL: false, WebCLEvent: false, WebCLException: false, GPU: false, loadKernel: false, kit: false };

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
  {
    // Their functions run in a page, which has been given the API.
    files: ["test/browser/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker, ...api } },
  },
  { files: ["**/*.cjs"], languageOptions: { sourceType: "commonjs" } },
  { files: ["bench/browser/**"], languageOptions: { globals: globals.browser } },
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
);
