import {
  CHAT_TEMPLATE,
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

/** Reads a model's config, tokenizer and chat template. */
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
