import { isRecord } from "./shared/errors";
import { check } from "./shared/options";
import { createPromptApiProvider } from "./providers/prompt-api";
import { createTransformersProvider } from "./providers/transformers";
import type { LocalAdapterOptions } from "./types/adapter";
import type { LocalProvider } from "./types/provider";

export const defaultProviders = ({
  model,
  models,
  dtype,
  worker,
}: LocalAdapterOptions = {}): LocalProvider[] => [
  createPromptApiProvider(),
  createTransformersProvider({ model, models, dtype, worker }),
];

export function checkProviders(providers: readonly LocalProvider[]): readonly LocalProvider[] {
  check("providers", providers, Array.isArray(providers) && providers.length > 0, "a list of one or more");
  providers.forEach((provider: unknown, at) => {
    for (const method of ["availability", "prepare", "generate"]) {
      const member = isRecord(provider) ? provider[method] : undefined;
      check(`providers[${at}].${method}`, member, typeof member === "function", "a function");
    }
  });
  return providers;
}
