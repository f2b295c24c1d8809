import { readJson, type ModelFiles } from "../models/files";
import type { ModelConfig } from "./formats";
import { Vocabulary, type TokenizerFile } from "./vocabulary";

interface TokenizerConfig {
  chat_template?: unknown;
  eos_token?: string | { content: string } | null;
}

/** Reads everything that describes a model, as opposed to its weights. */
export async function describeModel(
  files: ModelFiles,
): Promise<{ config: ModelConfig; vocabulary: Vocabulary }> {
  const [config, tokenizer, settings, generation, template] = await Promise.all([
    readJson<ModelConfig>(files, "config.json"),
    readJson<TokenizerFile>(files, "tokenizer.json"),
    readJson<TokenizerConfig>(files, "tokenizer_config.json"),
    files.has("generation_config.json") ? readJson<ModelConfig>(files, "generation_config.json") : undefined,
    files.get("chat_template.jinja")?.text(),
  ]);
  const chat_template = template ?? settings.chat_template;
  if (!chat_template) throw new Error("The model has no chat template, so it cannot hold a conversation.");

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
