import type { Vocabulary } from "../vocabulary";
import type { Format } from "./format";
import { guided } from "./guided";
import { qwen3 } from "./qwen3";
import { smolLm2 } from "./smollm2";
import { untrained } from "./untrained";

export interface ModelConfig {
  readonly model_type?: string;
  readonly hidden_size?: number;
  readonly vocab_size?: number;
  readonly max_position_embeddings?: number;
  readonly eos_token_id?: number | number[] | null;
}

/** Goes by what the model is, since a folder can have any name. */
export function formatFor(config: ModelConfig, vocabulary: Vocabulary): Format {
  if (config.model_type === "qwen3" && vocabulary.has("<tool_call>")) return qwen3(vocabulary);
  // Of the three SmolLM2 sizes, only 1.7B was trained to call tools.
  const isSmolLm2 =
    config.model_type === "llama" && config.vocab_size === 49152 && vocabulary.has("<|im_start|>");
  return guided(
    vocabulary,
    isSmolLm2 && config.hidden_size === 2048 ? smolLm2(vocabulary) : untrained(vocabulary),
  );
}
