import type { Builder } from "./builder";
import { CONTRIB, floatScalar, int64List, tensor, TYPE, type Tensor } from "./onnx";

/** Multiplies the activations by `Int8Weights`. */
export type Multiply = (weights: Tensor, weightScales: Tensor, output: string) => void;

/**
 * Quantises each token's activations to `bits`, and what that leaves over to as many more. One term is not enough:
 * a few channels are a thousand times larger than the rest, and would round all the others to zero.
 */
export function twoTerms(builder: Builder, activations: string, bits: number): Multiply {
  const largest = 2 ** (bits - 1) - 1;
  const finer = 2 * largest;
  const one = floatScalar(1);
  const zero = tensor(TYPE.uint8, [], Uint8Array.of(largest + 1));

  // Operator set 18 changed how `ReduceMax` is told its axes, and `Split` its parts.
  const recent = builder.opset >= 18;
  const sizes = builder.op("Abs", [activations]);
  const peak = recent
    ? builder.op("ReduceMax", [sizes, int64List(-1)])
    : builder.op("ReduceMax", [sizes], { axes: [-1] });
  // A row of zeros has a step of zero, which cancels whatever its terms come to.
  const step = builder.op("Div", [peak, floatScalar(largest)]);
  const steps = builder.op("Div", [activations, step]);
  const coarse = builder.op("QuantizeLinear", [steps, one, zero]);
  const left = builder.op("Sub", [steps, builder.op("DequantizeLinear", [coarse, one, zero])]);
  const fine = builder.op("QuantizeLinear", [left, floatScalar(1 / finer), zero]);
  const stacked = builder.op("Concat", [coarse, fine], { axis: 1 });
  const bothSteps = builder.op("Concat", [step, builder.op("Div", [step, floatScalar(finer)])], { axis: 1 });

  return (weights, weightScales, output) => {
    const operands = [stacked, weights, bothSteps, weightScales, zero];
    const product = builder.op(`${CONTRIB}.MatMulIntegerToFloat`, operands);
    const halves = [builder.freshName(), builder.freshName()];
    builder.into(halves, "Split", [product], { axis: 1, ...(recent && { num_outputs: 2 }) });
    // From [panels, tokens, panel] back to [1, tokens, outputs]. The engine never runs a batch.
    const byToken = builder.op("Transpose", [builder.op("Add", halves)], { perm: [1, 0, 2] });
    const outputs = weightScales.dims.reduce((a, b) => a * b);
    builder.into([output], "Reshape", [byToken, int64List(1, -1, outputs)]);
  };
}
