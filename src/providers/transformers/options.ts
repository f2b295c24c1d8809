import { COUNT, isText, type Rules } from "../../shared/options";
import type { TransformersProviderOptions } from "../../types/options";
import { DEFAULT_MODEL } from "../../models/catalogue";

export const OPTION_RULES: Rules<TransformersProviderOptions> = {
  model: ["a hub id or a folder's URL", isText],
  models: ["a list of hub ids or folders' URLs", (value) => Array.isArray(value) && value.every(isText)],
  dtype: ['"q4f16" or "q4"', (value) => value === "q4f16" || value === "q4"],
  device: ['"webgpu" or "wasm"', (value) => value === "webgpu" || value === "wasm"],
  worker: [
    "a Worker, or a function that makes one",
    (value) => typeof value === "function" || "postMessage" in Object(value),
  ],
  maxInputTokens: COUNT,
  runtimeUrl: ["a folder's URL", isText],
};

export function offeredModels({
  models = [],
  model = models[0] ?? DEFAULT_MODEL,
}: TransformersProviderOptions) {
  return { first: model, ids: [...new Set(models.includes(model) ? models : [model, ...models])] };
}
