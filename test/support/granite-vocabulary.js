import { downloadFileToCacheDir } from "@huggingface/hub";
import { readFileSync } from "node:fs";
import { Vocabulary } from "../../src/engine/vocabulary";

const ADAPTER = JSON.parse(
  readFileSync(new URL("../../adapter/adapter_config.json", import.meta.url), "utf8"),
);

async function read(path) {
  const { base_model_name_or_path: repo, revision } = ADAPTER;
  return readFileSync(await downloadFileToCacheDir({ repo, revision, path }), "utf8");
}

/** Granite's real tokenizer and chat template, from the commit that the page model is built on. */
export const GRANITE_FILES = {
  tokenizer: JSON.parse(await read("tokenizer.json")),
  settings: {
    ...JSON.parse(await read("tokenizer_config.json")),
    chat_template: await read("chat_template.jinja"),
  },
};
export const vocabulary = new Vocabulary(GRANITE_FILES.tokenizer, GRANITE_FILES.settings, [100257]);

/** Tokens as text, with control tokens spelled out. */
export function spelled(tokens) {
  const controls = new Map(GRANITE_FILES.tokenizer.added_tokens.map(({ id, content }) => [id, content]));
  return tokens.map((token) => controls.get(token) ?? vocabulary.decode([token])).join("");
}
