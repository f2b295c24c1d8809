import js from "@eslint/js";
import rxjs from "eslint-plugin-rxjs-x";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const RUNTIMES = "^(@huggingface/|@mlc-ai/|onnxruntime)";
/** The top layer, which nothing imports. */
const ELEMENT = "/element/";
const folders = (...names) => `(^|/)(${names.join("|")})(/|$)`;

/** Imports point one way: each layer names what it must not reach. */
const layer = (files, ...forbidden) => ({
  files,
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [ELEMENT, ...forbidden].map((regex) => ({
          regex,
          message: "See docs/architecture.md for the layers.",
        })),
      },
    ],
  },
});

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
  layer(["src/*.ts"], RUNTIMES, folders("worker", "chat", "node")),
  layer(["src/element/**"], RUNTIMES, folders("worker", "storage", "streams", "engine", "node")),
  layer(["src/chat/**"], RUNTIMES, folders("providers", "worker", "storage", "node")),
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
  layer(["src/agent/**"], RUNTIMES, "^rxjs", folders("streams", "adapter", "providers", "worker", "storage")),
  layer(
    ["src/shared/**"],
    RUNTIMES,
    "^(\\.\\./)+(agent|streams|adapter|chat|providers|worker|storage|engine)(/|$)",
  ),
  layer(["src/streams/**"], RUNTIMES, folders("adapter", "providers", "worker", "storage", "chat")),
  layer(["src/providers/**"], RUNTIMES, folders("adapter", "chat"), "/worker/(?!protocol$)"),
  layer(["src/storage/**"], RUNTIMES, folders("adapter", "streams", "providers", "worker")),
  layer(["src/{engine,onnx}/**"], folders("adapter", "streams", "providers", "storage")),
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
