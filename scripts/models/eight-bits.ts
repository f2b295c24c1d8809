import type { Builder } from "../../src/onnx/builder";
import { tensor, TYPE } from "../../src/onnx/onnx";

/** Symmetric int8 with a scale for each output channel, transposed from [N, K] to the [K, N] that `MatMulInteger` takes. */
function toEightBits(values: Float32Array, N: number, K: number) {
  const weights = new Int8Array(values.length);
  const scales = new Float32Array(N).map((_, channel) => {
    const row = values.subarray(channel * K, (channel + 1) * K);
    const scale = row.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127 || 1;
    for (let at = 0; at < K; at++) weights[at * N + channel] = Math.round(row[at]! / scale);
    return scale;
  });
  return { weights, scales };
}

/** Writes products as ONNX Runtime's `quantize_dynamic` does, which is the pattern that the runtime fuses. */
export function eightBitProducts(builder: Builder) {
  const quantised = new Map<string, string[]>();

  /** Products that share an input share its quantisation. */
  function quantise(input: string): string[] {
    if (!quantised.has(input)) {
      quantised.set(input, [builder.freshName(), builder.freshName(), builder.freshName()]);
      builder.into(quantised.get(input)!, "DynamicQuantizeLinear", [input]);
    }
    return quantised.get(input)!;
  }

  return (input: string, values: Float32Array, N: number, K: number): string => {
    const [rows, scale, zero] = quantise(input) as [string, string, string];
    const { weights, scales } = toEightBits(values, N, K);
    const zeros = tensor(TYPE.int8, [N], new Int8Array(N));
    const sums = builder.op("MatMulInteger", [rows, tensor(TYPE.int8, [K, N], weights), zero, zeros]);
    const bothScales = builder.op("Mul", [scale, tensor(TYPE.float32, [N], scales)]);
    return builder.op("Mul", [builder.op("Cast", [sums], { to: TYPE.float32 }), bothScales]);
  };
}
