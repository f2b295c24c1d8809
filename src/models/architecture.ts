import { ModelError } from "./files";
import { readRotary, type Rotary } from "./rotary";

/** What the conversion needs to know of a model. Every model that it takes is a Llama with small changes. */
export interface Architecture {
  readonly family: "llama" | "qwen2" | "qwen3" | "granite";
  readonly layers: number;
  readonly hidden: number;
  readonly intermediate: number;
  readonly heads: number;
  readonly kvHeads: number;
  readonly headWidth: number;
  readonly vocabulary: number;
  /** The context window, in tokens. */
  readonly positions: number;
  readonly epsilon: number;
  readonly rotary: Rotary;
  /** Whether the output layer is the embedding table. */
  readonly tied: boolean;
  /** Whether the checkpoint keeps the gate and up matrices as one, as `granitemoehybrid` does. */
  readonly fusedMlp: boolean;
  readonly biases: Record<"qkv" | "output" | "mlp", boolean>;
  /** Granite's, as factors on the outputs of a Llama's matrices. */
  readonly multipliers: Record<"embedding" | "query" | "residual" | "logits", number>;
}

type Config = Readonly<Record<string, unknown>>;

const FAMILIES = new Map<unknown, Architecture["family"]>([
  ["llama", "llama"],
  ["qwen2", "qwen2"],
  ["qwen3", "qwen3"],
  ["granite", "granite"],
  ["granitemoehybrid", "granite"],
]);

/** `MatMulNBits` reads each row in blocks, and WebGPU's kernel for long passes wants them of this size. */
export const BLOCK = 32;

/** The rotary tables have a row for each position, and no visitor's device prefills more than this in useful time. */
const MOST_POSITIONS = 16_384;

/** A weight takes a byte of WebAssembly's 4 GiB, and the KV cache and the passes need the rest. */
const MOST_WEIGHTS = 2.5e9;

const refusal = (reason: string) => new ModelError(`${reason}.`);

function unsupportedFeature(config: Config): string | undefined {
  const { model_type: type, hidden_act: activation = "silu" } = config;
  if (!FAMILIES.has(type))
    return `its model_type is ${JSON.stringify(type)}, and only Llama, Qwen2, Qwen3 and dense Granite are converted`;
  if (config.quantization_config)
    return "its weights are quantised already, and the original ones are needed";
  if (config.num_local_experts) return "it is a mixture of experts";
  if (activation !== "silu") return `its hidden_act is ${JSON.stringify(activation)}, not "silu"`;

  const hybrid = type === "granitemoehybrid";
  const windowed =
    config.use_sliding_window && Number(config.max_window_layers ?? 0) < Number(config.num_hidden_layers);
  const implied = hybrid ? "mamba" : windowed ? "sliding_attention" : "attention";
  const other = [config.layer_types ?? implied]
    .flat()
    .find((kind) => kind !== "attention" && kind !== "full_attention");
  if (other) return `it has ${JSON.stringify(other)} layers, and only full attention is supported`;
  if (hybrid && config.position_embedding_type !== "rope") return "it has no rotary position embedding";
  return undefined;
}

function describe(config: Config): Architecture {
  const positive = (name: string, otherwise?: number, isValid = Number.isFinite) => {
    const value = config[name] ?? otherwise;
    if (typeof value === "number" && value > 0 && isValid(value)) return value;
    throw refusal(`its config has no valid ${name}`);
  };
  const count = (name: string, otherwise?: number) => positive(name, otherwise, Number.isInteger);

  const family = FAMILIES.get(config.model_type) ?? "llama";
  const fusedMlp = config.model_type === "granitemoehybrid";
  const [hidden, heads] = [count("hidden_size"), count("num_attention_heads")];
  const headWidth = count("head_dim", family === "qwen3" ? 128 : hidden / heads);
  const granite = (name: string) => (family === "granite" ? positive(name, 1) : 1);
  return {
    ...{ family, fusedMlp, hidden, heads, headWidth },
    layers: count("num_hidden_layers"),
    intermediate: count(fusedMlp ? "shared_intermediate_size" : "intermediate_size"),
    kvHeads: count("num_key_value_heads", heads),
    vocabulary: count("vocab_size"),
    positions: Math.min(count("max_position_embeddings"), MOST_POSITIONS),
    epsilon: positive("rms_norm_eps", 1e-6),
    rotary: readRotary(config, refusal),
    tied: config.tie_word_embeddings === true,
    biases: {
      qkv: family === "qwen2" || config.attention_bias === true,
      output: family !== "qwen2" && config.attention_bias === true,
      mlp: !fusedMlp && config.mlp_bias === true,
    },
    multipliers: {
      embedding: granite("embedding_multiplier"),
      // Granite's multiplier takes the place of attention's usual division.
      query: family === "granite" ? granite("attention_multiplier") * Math.sqrt(headWidth) : 1,
      residual: granite("residual_multiplier"),
      logits: 1 / granite("logits_scaling"),
    },
  };
}

function weightCount(architecture: Architecture) {
  const { layers, hidden, intermediate, heads, kvHeads, headWidth, vocabulary, tied } = architecture;
  const layer = hidden * (2 * (heads + kvHeads) * headWidth + 3 * intermediate);
  return layers * layer + (tied ? 1 : 2) * vocabulary * hidden;
}

/** Reads a model's parsed config.json, and throws the reason if the model cannot be converted and run. */
export function readArchitecture(config: unknown): Architecture {
  if (typeof config !== "object" || !config) throw refusal("its config is not an object");
  const feature = unsupportedFeature(config as Config);
  if (feature) throw refusal(feature);

  const architecture = describe(config as Config);
  const { hidden, intermediate, heads, kvHeads, headWidth } = architecture;
  if ([hidden, intermediate, heads * headWidth, 2 * headWidth].some((width) => width % BLOCK !== 0))
    throw refusal(`its layers' widths must be multiples of ${BLOCK}, and its heads' of ${BLOCK / 2}`);
  if (heads % kvHeads !== 0) throw refusal("its num_key_value_heads does not divide its num_attention_heads");
  const weights = weightCount(architecture);
  const billions = (weights / 1e9).toFixed(1);
  if (weights > MOST_WEIGHTS)
    throw refusal(`it is too large, with ${billions} billion weights where ${MOST_WEIGHTS / 1e9} fit`);
  return architecture;
}
