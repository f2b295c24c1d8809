import js from "@eslint/js";
import rxjs from "eslint-plugin-rxjs-x";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import * as imports from "./scripts/eslint-imports.js";

const BASE = ["shared", "types"];
const BROWSER_PROVIDERS = ["providers/prompt-api/index", "providers/transformers/index"];

/** Imports point one way: each part of `src` may import from itself and from what is listed here. */
const LAYERS = {
  index: ["adapter", "standalone", "agent", "models/catalogue", ...BROWSER_PROVIDERS, ...BASE],
  cli: ["chat", "standalone", "agent", "providers/node", "engine", "models", ...BASE],
  element: ["chat", "adapter", "agent", "providers/transformers/index", "models/catalogue", ...BASE],
  chat: ["streams/run/parts", "agent", ...BASE],
  adapter: ["defaults", "streams", "agent", ...BASE],
  standalone: ["defaults", "streams", "agent", ...BASE],
  defaults: [...BROWSER_PROVIDERS, ...BASE],
  streams: ["agent", ...BASE],
  agent: BASE,
  "providers/prompt-api": ["providers/local-storage", ...BASE],
  "providers/transformers": [
    "providers/local-storage",
    "providers/progress",
    "worker/protocol",
    "storage",
    "models",
    ...BASE,
  ],
  "providers/node": ["providers/progress", "engine", "storage", "models", ...BASE],
  "providers/local-storage": BASE,
  "providers/progress": BASE,
  worker: ["engine", "storage", "models", ...BASE],
  "worker/protocol": BASE,
  storage: ["models", ...BASE],
  engine: ["models", "onnx", ...BASE],
  models: ["onnx", ...BASE],
  onnx: BASE,
  shared: ["types"],
  types: [],
};

const RUNTIMES = {
  regex: "^(@huggingface/|@mlc-ai/|onnxruntime)",
  message: "A model's runtime must not reach the page's thread.",
};
const RXJS = { regex: "^rxjs", message: "src/agent is pure policy. Time belongs in src/streams." };
const forbid = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

export default defineConfig(
  globalIgnores(["**/dist", ".cache"]),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked, rxjs.configs.strict],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ["src/**/*.ts"],
    plugins: { imports },
    rules: { "imports/direction": ["error", LAYERS], "imports/no-cycle": "error" },
  },
  { files: ["src/**"], ignores: ["src/{engine,worker,cli,providers/node}/**"], rules: forbid(RUNTIMES) },
  { files: ["src/agent/**"], rules: forbid(RUNTIMES, RXJS) },
  {
    // The bridges' libraries are optional peers.
    files: ["src/chat/**"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^(ai$|@assistant-ui/)", allowTypeImports: true }] },
      ],
    },
  },
  {
    files: ["src/agent/**", "src/{engine,onnx}/**"],
    rules: {
      "no-restricted-globals": [
        "error",
        ...["window", "self", "document", "navigator", "location", "fetch", "indexedDB", "localStorage"],
      ],
    },
  },
  {
    // Numeric loops index typed arrays within bounds that the compiler cannot see.
    files: ["src/{engine,onnx,models}/**", "scripts/**", "bench/**"],
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
