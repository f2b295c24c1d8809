import { requireTensor, type StoredTensors } from "./safetensors";
import type { Matrix } from "./weight-layout";

/** Adds an adapter's change to some rows of a matrix, which begin at row `first` of the checkpoint's. */
export type Merge = (rows: Float32Array, first: number) => void;

/** Reads the change to one matrix, if the adapter has one. */
export type Lora = (matrix: Matrix) => Promise<Merge | undefined>;

/** PEFT's options under which a merge is no longer `weight += lora_alpha / r * B @ A`. */
const UNSUPPORTED =
  `use_dora use_rslora use_qalora use_bdlora fan_in_fan_out lora_bias rank_pattern alpha_pattern
modules_to_save layer_replication trainable_token_indices target_parameters alora_invocation_tokens
arrow_config`.split(/\s/);

/** These ways to start an adapter also change the base's weights, which are then not the published ones. */
const CHANGES_THE_BASE = /^(pissa|olora|corda|loftq|lora_ga)/;

const isSet = (value: unknown) =>
  typeof value === "object" && value ? Object.keys(value).length > 0 : Boolean(value);

/** Throws unless the config is that of a plain LoRA. */
export function readLoraSettings(config: Readonly<Record<string, unknown>>) {
  const { peft_type: type = "LORA", r: rank, lora_alpha: alpha, bias = "none" } = config;
  if (type !== "LORA")
    throw new Error(`The adapter's peft_type is ${JSON.stringify(type)}. Only LoRA can be merged.`);
  const feature =
    UNSUPPORTED.find((name) => isSet(config[name])) ??
    (bias === "none" ? undefined : "bias") ??
    (CHANGES_THE_BASE.test(String(config.init_lora_weights)) ? "init_lora_weights" : undefined);
  if (feature) throw new Error(`The adapter uses ${feature}, and only plain LoRA can be merged.`);
  if (typeof rank !== "number" || !(rank > 0) || typeof alpha !== "number")
    throw new Error("The adapter's config needs numbers for r and lora_alpha.");
  return { rank, scale: alpha / rank };
}

const keysOf = ({ source }: Matrix) =>
  ["A", "B"].map((half) => `base_model.model.${source.name}.lora_${half}.weight`) as [string, string];

/** Checks a PEFT adapter against all the matrices that it may change, before any weight is read. */
export function openLora(
  config: Readonly<Record<string, unknown>>,
  tensors: StoredTensors,
  matrices: readonly Matrix[],
): Lora {
  const { rank, scale } = readLoraSettings(config);
  const known = new Set(matrices.flatMap(keysOf));
  const unmatched = [...tensors.keys()].find((key) => !known.has(key));
  if (unmatched) throw new Error(`The adapter's ${unmatched} matches no matrix in this model's layers.`);
  if (tensors.size === 0) throw new Error("The adapter has no tensors.");

  const changed = matrices.filter((matrix) => keysOf(matrix).some((key) => tensors.has(key)));
  const factors = new Map(
    changed.map((matrix) => {
      const [keyOfA, keyOfB] = keysOf(matrix);
      const a = requireTensor(tensors, keyOfA, [rank, matrix.columns], "The adapter");
      const b = requireTensor(tensors, keyOfB, [matrix.source.rows, rank], "The adapter");
      return [matrix.name, { a, b }];
    }),
  );

  return async ({ name, columns }) => {
    const pair = factors.get(name);
    if (!pair) return undefined;
    const [a, b] = await Promise.all([pair.a.read(), pair.b.read()]);
    return merger(a, b, rank, columns, scale);
  };
}

/** How many of the ranks one sweep over a pair of rows takes. */
const SWEEP = 8;

function merger(a: Float32Array, b: Float32Array, rank: number, columns: number, scale: number): Merge {
  // Each column's ranks lie together, as doubles, so that the inner loop reads straight on and converts nothing.
  const sweeps = Array.from({ length: Math.ceil(rank / SWEEP) }, (_, sweep) => {
    const part = new Float64Array(columns * SWEEP);
    for (let at = 0; at < SWEEP && sweep * SWEEP + at < rank; at++)
      for (let column = 0; column < columns; column++)
        part[column * SWEEP + at] = scale * a[(sweep * SWEEP + at) * columns + column]!;
    return part;
  });
  const factors = new Float64Array(2 * SWEEP);
  return (rows, first) => {
    for (let row = 0; row * columns < rows.length; row += 2) {
      const [upper, lower] = [row, row + 1].map((at) => rows.subarray(at * columns, (at + 1) * columns));
      for (const [sweep, part] of sweeps.entries()) {
        const start = (first + row) * rank + sweep * SWEEP;
        // Past the last rank these are another row's, or nothing, and `part` has zeros for them.
        for (let at = 0; at < SWEEP; at++) {
          factors[at] = b[start + at] ?? 0;
          factors[SWEEP + at] = b[start + rank + at] ?? 0;
        }
        addToTwoRows(upper!, lower!, part, factors);
      }
    }
  };
}

/** Unrolled, because a merge is billions of multiply-adds: each value that is loaded serves two of them. */
// prettier-ignore
function addToTwoRows(upper: Float32Array, lower: Float32Array, a: Float64Array, b: Float64Array): void {
  const u0 = b[0]!, u1 = b[1]!, u2 = b[2]!, u3 = b[3]!, u4 = b[4]!, u5 = b[5]!, u6 = b[6]!, u7 = b[7]!;
  const l0 = b[8]!, l1 = b[9]!, l2 = b[10]!, l3 = b[11]!, l4 = b[12]!, l5 = b[13]!, l6 = b[14]!, l7 = b[15]!;
  for (let column = 0, at = 0; column < upper.length; column++, at += 8) {
    const a0 = a[at]!, a1 = a[at + 1]!, a2 = a[at + 2]!, a3 = a[at + 3]!;
    const a4 = a[at + 4]!, a5 = a[at + 5]!, a6 = a[at + 6]!, a7 = a[at + 7]!;
    upper[column]! += u0 * a0 + u1 * a1 + (u2 * a2 + u3 * a3) + (u4 * a4 + u5 * a5 + (u6 * a6 + u7 * a7));
    lower[column]! += l0 * a0 + l1 * a1 + (l2 * a2 + l3 * a3) + (l4 * a4 + l5 * a5 + (l6 * a6 + l7 * a7));
  }
}
