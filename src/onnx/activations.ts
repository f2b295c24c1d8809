import type { Builder } from "./builder";
import { CONTRIB, floatScalar, int64List, tensor, TYPE, type Tensor } from "./onnx";
import { LARGEST, ZERO_POINT } from "./requantize";

/**
 * How many bytes stand for each activation. A second term holds what the first leaves over, and doubles the work. Most
 * models need it: a few channels are a thousand times larger than the rest, and would round all the others to zero.
 */
export type Terms = 1 | 2;

/** Multiplies the activations by `Int8Weights`. */
export type Multiply = (weights: Tensor, weightScales: Tensor, output: string) => void;

const FINER = 2 * LARGEST;

/** Rounds each token's activations on a scale of their own, so that no token's result depends on its pass. */
export function quantizeActivations(builder: Builder, activations: string, terms: Terms): Multiply {
  const one = floatScalar(1);
  // Weights are unsigned too, since sums of unsigned by signed bytes saturate on x86 without VNNI.
  const zero = tensor(TYPE.uint8, [], Uint8Array.of(ZERO_POINT));

  // Operator set 18 changed how `ReduceMax` is told its axes, and `Split` its parts.
  const recent = builder.opset >= 18;
  const sizes = builder.op("Abs", [activations]);
  const peak = recent
    ? builder.op("ReduceMax", [sizes, int64List(-1)])
    : builder.op("ReduceMax", [sizes], { axes: [-1] });
  // A row of zeros has a step of zero, which cancels whatever its terms come to.
  let step = builder.op("Div", [peak, floatScalar(LARGEST)]);
  const steps = builder.op("Div", [activations, step]);
  let rows = builder.op("QuantizeLinear", [steps, one, zero]);
  if (terms === 2) {
    const left = builder.op("Sub", [steps, builder.op("DequantizeLinear", [rows, one, zero])]);
    const fine = builder.op("QuantizeLinear", [left, floatScalar(1 / FINER), zero]);
    rows = builder.op("Concat", [rows, fine], { axis: 1 });
    step = builder.op("Concat", [step, builder.op("Div", [step, floatScalar(FINER)])], { axis: 1 });
  }

  function addTerms(product: string) {
    const halves = [builder.freshName(), builder.freshName()];
    builder.into(halves, "Split", [product], { axis: 1, ...(recent && { num_outputs: 2 }) });
    return builder.op("Add", halves);
  }

  return (weights, weightScales, output) => {
    const operands = [rows, weights, step, weightScales, zero, zero];
    const product = builder.op(`${CONTRIB}.MatMulIntegerToFloat`, operands);
    // From [panels, tokens, panel] back to [1, tokens, outputs]. The engine never runs a batch.
    const byToken = builder.op("Transpose", [terms === 2 ? addTerms(product) : product], { perm: [1, 0, 2] });
    const outputs = weightScales.dims.reduce((a, b) => a * b);
    builder.into([output], "Reshape", [byToken, int64List(1, -1, outputs)]);
  };
}
