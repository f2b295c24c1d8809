export { createLocalAdapter } from "./adapter";
export type { RunOptions } from "./agent/settings";
export { createPromptApiProvider } from "./providers/prompt-api";
export {
  createTransformersProvider,
  DEFAULT_MODEL,
  type TransformersProviderOptions,
} from "./providers/transformers";
export { detectLocalProviders, runLocalAgent } from "./standalone";
export type * from "./types/adapter";
export type * from "./types/diagnostic";
export type * from "./types/provider";
export type * from "./types/widget";
