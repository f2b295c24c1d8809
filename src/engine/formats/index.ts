import type { Vocabulary } from "../vocabulary";
import { GRANITE, QWEN2_5, QWEN3 } from "./dialects";
import type { Format } from "./format";
import { pageFormat } from "./page-model";
import { toolTrained } from "./tool-trained";
import { workedExamples } from "./worked-examples";

export interface ModelConfig {
  readonly max_position_embeddings?: number;
  readonly eos_token_id?: number | number[] | null;
  /** Conversion writes this. `format` names the prompt that the model's adapter was trained on. */
  readonly local_agent?: { readonly format?: string };
}

/** Picks the prompt format by the model's control tokens and chat template, since a folder can have any name. */
export function formatFor({ local_agent }: ModelConfig, vocabulary: Vocabulary): Format {
  if (local_agent?.format === "page") return pageFormat(vocabulary);
  if (!vocabulary.has("<tool_call>")) return workedExamples(vocabulary);
  if (vocabulary.has("<|start_of_role|>")) return toolTrained(vocabulary, GRANITE);
  if (!vocabulary.has("<|im_start|>")) return workedExamples(vocabulary);
  return toolTrained(vocabulary, vocabulary.has("<think>") && vocabulary.thinks ? QWEN3 : QWEN2_5);
}
