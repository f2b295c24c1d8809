import { readArchitecture, type Architecture } from "./architecture";

/** One of a Llama's matrices, as rows of a checkpoint's. */
export interface Matrix {
  /** As a Llama calls it, without `.weight`. */
  readonly name: string;
  readonly rows: number;
  readonly columns: number;
  /** The checkpoint's matrix, and where these rows begin in it. */
  readonly source: { readonly name: string; readonly rows: number; readonly first: number };
  /** A factor on its outputs. */
  readonly multiplier: number;
  readonly hasBias: boolean;
}

export const EMBEDDING = "model.embed_tokens";
export const HEAD = "lm_head";

const matrix = (name: string, rows: number, columns: number, hasBias = false, multiplier = 1): Matrix => ({
  ...{ name, rows, columns, hasBias, multiplier },
  source: { name, rows, first: 0 },
});

const layerNames = ({ layers }: Architecture) =>
  Array.from({ length: layers }, (_, at) => `model.layers.${at}`);

function mlpProducts(
  { hidden, intermediate, fusedMlp, biases, multipliers }: Architecture,
  layer: string,
): Matrix[][] {
  const gate = matrix(`${layer}.mlp.gate_proj`, intermediate, hidden, biases.mlp);
  const up = matrix(`${layer}.mlp.up_proj`, intermediate, hidden, biases.mlp);
  const down = matrix(`${layer}.mlp.down_proj`, hidden, intermediate, biases.mlp, multipliers.residual);
  if (!fusedMlp) return [[gate, up], [down]];
  const fused = { name: `${layer}.shared_mlp.input_linear`, rows: 2 * intermediate };
  return [
    [
      { ...gate, source: { ...fused, first: 0 } },
      { ...up, source: { ...fused, first: intermediate } },
    ],
    [{ ...down, source: { ...down.source, name: `${layer}.shared_mlp.output_linear` } }],
  ];
}

/** Matrices that share an input are stacked into one product, as every node costs time at load and in each pass. */
export function layerProducts(architecture: Architecture): Matrix[][] {
  const { hidden, heads, kvHeads, headWidth, biases, multipliers } = architecture;
  return layerNames(architecture).flatMap((layer) => [
    [
      matrix(`${layer}.self_attn.q_proj`, heads * headWidth, hidden, biases.qkv, multipliers.query),
      matrix(`${layer}.self_attn.k_proj`, kvHeads * headWidth, hidden, biases.qkv),
      matrix(`${layer}.self_attn.v_proj`, kvHeads * headWidth, hidden, biases.qkv),
    ],
    [matrix(`${layer}.self_attn.o_proj`, hidden, heads * headWidth, biases.output, multipliers.residual)],
    ...mlpProducts(architecture, layer),
  ]);
}

export const layerMatrices = (architecture: Architecture) => layerProducts(architecture).flat();

/** The name under which a stack of matrices is stored. */
export const stackName = (names: readonly string[]) => names.join("+");

/** The runtime multiplies by many rows at a time, so an odd vocabulary is padded with rows of zeros. */
const VOCABULARY_STEP = 128;

export const paddedVocabulary = ({ vocabulary }: Architecture) =>
  Math.ceil(vocabulary / VOCABULARY_STEP) * VOCABULARY_STEP;

/** The embedding table, and the output layer if it is another. Both take the logits' multiplier, since a tied table serves as both. */
export const tables = (architecture: Architecture): Matrix[] =>
  (architecture.tied ? [EMBEDDING] : [EMBEDDING, HEAD]).map((name) => ({
    ...matrix(name, architecture.vocabulary, architecture.hidden, false, architecture.multipliers.logits),
    rows: paddedVocabulary(architecture),
  }));

/** Each norm's name, without `.weight`, and its length. */
export function norms(architecture: Architecture): (readonly [string, number])[] {
  const { family, hidden, headWidth } = architecture;
  const ofHeads = family === "qwen3" ? ["q_norm", "k_norm"] : [];
  return [
    ...layerNames(architecture).flatMap((layer) => [
      [`${layer}.input_layernorm`, hidden] as const,
      [`${layer}.post_attention_layernorm`, hidden] as const,
      ...ofHeads.map((name) => [`${layer}.self_attn.${name}`, headWidth] as const),
    ]),
    ["model.norm", hidden],
  ];
}

/** The size of a converted model's data files, from its parsed config. The tokenizer and the graph come on top. */
export function convertedBytes(config: unknown): number {
  const architecture = readArchitecture(config);
  const matrices = [...tables(architecture), ...layerMatrices(architecture)];
  return [
    ...matrices.map(({ rows, columns, hasBias }) => rows * (columns + (hasBias ? 8 : 4))),
    ...norms(architecture).map(([, length]) => 4 * length),
    4 * architecture.positions * architecture.headWidth,
  ].reduce((sum, bytes) => sum + bytes);
}
