import js from "@eslint/js";
import typescript from "typescript-eslint";

// Run from the repository's root, so that it reaches tests/web and the example scripts.
export default [
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ files: ["**/*.ts"], ...config })),
  {
    files: ["server/worlds/**/*.js", "client_sample/godot/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(
        ["$", "helipad", "Vector2", "Vector3", "Quaternion"].map((name) => [name, "readonly"]),
      ),
    },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["server/worlds/harbour-rescue/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["server/worlds/**/*.mjs"], languageOptions: { globals: { process: "readonly" } } },
  {
    files: ["server/worlds/controllers/*.js", "client_sample/godot/**/movement.js"],
    languageOptions: { sourceType: "module", globals: { data: "readonly", $: "off", helipad: "off" } },
  },
  {
    files: ["**/*.ts"],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and messages must stay text: use textContent.",
        })),
      ],
    },
  },
  {
    files: ["client_sample/web/library/**/*.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: ["three", "three/*", "node:*", "../page/*"] }] },
  },
];
