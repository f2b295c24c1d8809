import type { Builder } from "./builder";
import { CONTRIB, floatScalar, int64List, tensor, TYPE } from "./onnx";

/** Multiplies the activations by int8 weights, all three named in the graph. */
export type Multiply = (weights: string, weightScales: string, output: string) => void;

const LARGEST = 127;
const FINER = 2 * LARGEST;

/**
 * Quantises each token's activations to eight bits, and what that leaves over to eight more. One term is not enough:
 * a few channels are a thousand times larger than the rest, and would round all the others to zero.
 */
export function twoTerms(builder: Builder, activations: string): Multiply {
  const one = builder.constant(floatScalar(1));
  const zero = builder.constant(tensor(TYPE.uint8, [], Uint8Array.of(128)));

  const peak = builder.op("ReduceMax", [builder.op("Abs", [activations]), int64List(-1)]);
  const step = builder.op("Div", [builder.op("Add", [peak, floatScalar(1e-20)]), floatScalar(LARGEST)]);
  const steps = builder.op("Div", [activations, step]);
  const coarse = builder.op("QuantizeLinear", [steps, one, zero]);
  const left = builder.op("Sub", [steps, builder.op("DequantizeLinear", [coarse, one, zero])]);
  const fine = builder.op("QuantizeLinear", [left, floatScalar(1 / FINER), zero]);
  const stacked = builder.op("Concat", [coarse, fine], { axis: 0 });
  const bothSteps = builder.op("Concat", [step, builder.op("Div", [step, floatScalar(FINER)])], { axis: 0 });

  return (weights, weightScales, output) => {
    const product = builder.op(`${CONTRIB}.MatMulIntegerToFloat`, [
      stacked,
      weights,
      one,
      weightScales,
      zero,
    ]);
    const halves = [builder.freshName(), builder.freshName()];
    builder.into(halves, "Split", [builder.op("Mul", [product, bothSteps]), int64List(1, 1)]);
    builder.into([output], "Add", halves);
  };
}
