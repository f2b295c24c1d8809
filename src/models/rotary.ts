/** A model's rotary position embedding. */
export interface Rotary {
  readonly theta: number;
  /** Llama 3 lowers the frequencies whose wavelength is long against its original context window. */
  readonly scaling?: Record<"factor" | "low" | "high" | "positions", number>;
}

type RopeConfig = Readonly<Record<string, unknown>>;

export function readRotary(config: RopeConfig, refusal: (reason: string) => Error): Rotary {
  // Version 5 of Python's transformers gathers these in `rope_parameters`.
  const settings: RopeConfig = {
    ...config,
    ...((config.rope_scaling ?? config.rope_parameters) as RopeConfig | null),
  };
  const positive = (name: string, otherwise?: number) => {
    const value = settings[name] ?? otherwise;
    if (typeof value === "number" && value > 0) return value;
    throw refusal(`its config has no valid ${name}`);
  };

  if (positive("partial_rotary_factor", 1) !== 1) throw refusal("it rotates only a part of each head");
  const theta = positive("rope_theta", 10_000);
  const type = settings.rope_type ?? settings.type ?? "default";
  if (type === "default") return { theta };
  if (type !== "llama3")
    throw refusal(`its rope scaling is ${JSON.stringify(type)}, and only "llama3" is supported`);
  const scaling = {
    factor: positive("factor"),
    low: positive("low_freq_factor"),
    high: positive("high_freq_factor"),
    positions: positive("original_max_position_embeddings"),
  };
  return { theta, scaling };
}

/** The angle by which each pair of a head's channels turns from one token to the next. */
function frequencies({ theta, scaling }: Rotary, pairs: number): number[] {
  return Array.from({ length: pairs }, (_, pair) => {
    const frequency = theta ** (-pair / pairs);
    if (!scaling) return frequency;
    const turns = (scaling.positions * frequency) / (2 * Math.PI);
    const kept = Math.min(Math.max((turns - scaling.low) / (scaling.high - scaling.low), 0), 1);
    return frequency * (kept + (1 - kept) / scaling.factor);
  });
}

/** The cosines or sines that `GroupQueryAttention` takes: a row of `pairs` for each position. */
export function rotaryTable(
  rotary: Rotary,
  positions: number,
  pairs: number,
  wave: "cos" | "sin",
): Float32Array {
  const table = new Float32Array(positions * pairs);
  for (const [pair, frequency] of frequencies(rotary, pairs).entries())
    for (let position = 0; position < positions; position++)
      table[position * pairs + pair] = Math[wave](position * frequency);
  return table;
}
