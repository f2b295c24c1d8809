import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ensureOriginals } from "../../scripts/models/ensure";
import { Vocabulary } from "../../src/engine/vocabulary";

const folder = await ensureOriginals();
const read = (name) => readFileSync(join(folder, name), "utf8");

/** Granite's real tokenizer and chat template, from the commit that the page model is built on. */
export const GRANITE_FILES = {
  tokenizer: JSON.parse(read("tokenizer.json")),
  settings: {
    ...JSON.parse(read("tokenizer_config.json")),
    chat_template: read("chat_template.jinja"),
  },
};
export const vocabulary = new Vocabulary(GRANITE_FILES.tokenizer, GRANITE_FILES.settings, [100257]);

/** Tokens as text, with control tokens spelled out. */
export function spelled(tokens) {
  const controls = new Map(GRANITE_FILES.tokenizer.added_tokens.map(({ id, content }) => [id, content]));
  return tokens.map((token) => controls.get(token) ?? vocabulary.decode([token])).join("");
}
