import { env } from "@huggingface/transformers";
import { blamingFiles } from "../models/files";
import type { Diagnostic } from "../types/diagnostic";
import { createEngine, type Engine } from "./engine";
import { formatFor } from "./formats";
import type { Format } from "./formats/format";
import { Grammars } from "./grammar/grammars";
import { maskOf } from "./logits";
import { readMetadata } from "./metadata";
import { loadModel, releasingOnFailure, type LoadedModel, type LoadModelOptions } from "./load-model";
import { MAX_REPLY_TOKENS } from "./decoder";
import { SavedPrefixes, type PrefixStore } from "./saved-prefix";
import { PrefixCache } from "./prefix-cache";
import type { Vocabulary } from "./vocabulary";

export interface EngineOptions extends LoadModelOptions {
  readonly maxInputTokens?: number;
  /** Where the KV caches of prompts' prefixes are saved. They are removed with the model. */
  readonly prefixes?: PrefixStore;
  readonly onDiagnostic: (diagnostic: Diagnostic) => void;
}

const DEFAULT_MAX_INPUT_TOKENS = 2048;

/** Raise this when a rewrite changes the values in the KV cache, so that saved prefixes are prefilled again. */
const REWRITES_VERSION = 3;

const SAMPLE = `A small river runs past the old mill, under two stone bridges, and out to the sea. In spring it floods the
lower fields, and the farmers move their sheep up the hill until the water has gone down again, as it always does.`;

export async function openEngine(options: EngineOptions): Promise<Engine> {
  const fallback = (from: string, reason: unknown) =>
    options.onDiagnostic({ type: "fallback", from, reason: String(reason) });

  const { config, vocabulary } = await blamingFiles("tokenizer", () => readMetadata(options.files));
  const format = formatFor(config, vocabulary);
  await blamingFiles("chat template", () => checkRendering(format));
  const loaded = await loadModel(options, config, vocabulary.encode([SAMPLE]));
  reportLimits(loaded, options, fallback);

  const key = JSON.stringify([env.version, options.dtype, loaded.rewritten && REWRITES_VERSION]);
  const savedPrefixes =
    options.prefixes &&
    new SavedPrefixes(options.prefixes, key, (error) => fallback("stored opening", error));
  const [, grammars] = await releasingOnFailure(loaded.release, () =>
    Promise.all([savedPrefixes?.open(), Grammars.create(vocabulary)]),
  );
  const prefixCache = new PrefixCache(loaded.forward, loaded.abilities);
  const contextWindow = config.max_position_embeddings ?? Infinity;
  const room = contextWindow - 2 * MAX_REPLY_TOKENS;

  return createEngine({
    decoding: { prefixCache, vocabulary, grammars, proseMask: proseMask(vocabulary) },
    format,
    maxInputTokens: Math.min(options.maxInputTokens ?? DEFAULT_MAX_INPUT_TOKENS, room),
    savedPrefixes,
    release: loaded.release,
  });
}

/** Any text parses as a chat template, even a server's error message, so the template is tried on a message. */
function checkRendering(format: Format): void {
  const pieces = format.render({ system: "", tools: [], messages: [{ role: "user", content: SAMPLE }] });
  if (!pieces.join("").includes(SAMPLE)) throw new Error("It leaves out the conversation.");
}

function reportLimits(
  { rewritten, slowProducts, abilities }: LoadedModel,
  { rewrite }: EngineOptions,
  fallback: (from: string, reason: string) => void,
) {
  const disagreed = "It disagreed with a plain pass.";
  if (rewrite && !rewritten) fallback("graph rewrites", "The graph is not of a kind that they recognise.");
  if (slowProducts)
    fallback("integer products", `${slowProducts} are of a kind that stays on the slow kernel.`);
  if (abilities.longestPass <= 16) fallback(`passes over ${abilities.longestPass} tokens`, disagreed);
  if (!abilities.rollsBack) fallback("rollback", "The graph lacks it, or it disagreed with a plain pass.");
}

/** Allows text and stop tokens: no other control token, and none of the ids that pad a vocabulary. */
export function proseMask(vocabulary: Vocabulary) {
  const text = vocabulary.spellings().flatMap((spelling, token) => (spelling ? token : []));
  return maskOf([...text, ...vocabulary.stops]);
}
