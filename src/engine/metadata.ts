import { isDeviceFault } from "../models/fault";
import {
  CHAT_TEMPLATE,
  ModelError,
  readJson,
  requireChatTemplate,
  TOKENIZER_CONFIG,
  type ModelFiles,
} from "../models/files";
import type { ModelConfig } from "./formats";
import { Vocabulary, type TokenizerFile } from "./vocabulary";

interface TokenizerConfig {
  eos_token?: string | { content: string } | null;
}

/** Reads everything that describes a model, as opposed to its weights. */
export async function readMetadata(
  files: ModelFiles,
): Promise<{ config: ModelConfig; vocabulary: Vocabulary }> {
  const [config, tokenizer, settings, generation, template] = await Promise.all([
    readJson<ModelConfig>(files, "config.json"),
    readJson<TokenizerFile>(files, "tokenizer.json"),
    readJson<TokenizerConfig>(files, TOKENIZER_CONFIG),
    files.has("generation_config.json") ? readJson<ModelConfig>(files, "generation_config.json") : undefined,
    files.get(CHAT_TEMPLATE)?.text(),
  ]);
  const chat_template = requireChatTemplate(settings, template);

  const endOfText = typeof settings.eos_token === "string" ? settings.eos_token : settings.eos_token?.content;
  const named = tokenizer.added_tokens.find(({ content }) => content === endOfText)?.id;
  const stops = [named, config.eos_token_id, generation?.eos_token_id]
    .flat()
    .filter((id) => typeof id === "number");
  return {
    config,
    vocabulary: new Vocabulary(tokenizer, { ...settings, chat_template }, [...new Set(stops)]),
  };
}

/** Reads some of a model's files, and blames them for any failure that is not the device's. */
export async function blamingFiles<T>(what: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (isDeviceFault(cause) || cause instanceof ModelError) throw cause;
    throw new ModelError(`its ${what} cannot be read. ${(cause as Error).message}`, { cause });
  }
}
