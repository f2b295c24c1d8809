import type { Builder } from "./builder";
import { CONTRIB, floatScalar, int64List, tensor, TYPE } from "./onnx";
import { LARGEST, ZERO_POINT, type Int8Weights, type MatrixLayout } from "./requantize";

/**
 * How many bytes stand for each activation. A second term holds what the first leaves over, and doubles the work. Most
 * models need it: a few channels are a thousand times larger than the rest, and would round all the others to zero.
 */
export type Terms = 1 | 2;

/** Multiplies the activations by a matrix. */
export type Multiply = (weights: Int8Weights, layout: MatrixLayout, output: string) => void;

const FINER = 2 * LARGEST;

/** Rounds each token's activations on a scale of their own, so that no token's result depends on its pass. */
export function quantizeActivations(builder: Builder, activations: string, terms: Terms): Multiply {
  const step = floatScalar(1 / LARGEST);
  // Weights are unsigned too, since sums of unsigned by signed bytes saturate on x86 without VNNI.
  const zero = tensor(TYPE.uint8, [], Uint8Array.of(ZERO_POINT));

  // Operator set 18 changed how `ReduceMax` is told its axes, and `Split` its parts.
  const recent = builder.opset >= 18;
  const sizes = builder.op("Abs", [activations]);
  let peak = recent
    ? builder.op("ReduceMax", [sizes, int64List(-1)])
    : builder.op("ReduceMax", [sizes], { axes: [-1] });
  // A row of zeros has a peak of zero, which cancels whatever its terms come to.
  const shares = builder.op("Div", [activations, peak]);
  let rows = builder.op("QuantizeLinear", [shares, step, zero]);
  if (terms === 2) {
    const left = builder.op("Sub", [shares, builder.op("DequantizeLinear", [rows, step, zero])]);
    const fine = builder.op("QuantizeLinear", [left, floatScalar(1 / LARGEST / FINER), zero]);
    rows = builder.op("Concat", [rows, fine], { axis: 1 });
    peak = builder.op("Concat", [peak, builder.op("Div", [peak, floatScalar(FINER)])], { axis: 1 });
  }

  function addTerms(product: string) {
    const halves = [builder.freshName(), builder.freshName()];
    builder.into(halves, "Split", [product], { axis: 1, ...(recent && { num_outputs: 2 }) });
    return builder.op("Add", halves);
  }

  return ({ values, scales }, { inputs, outputs, panel }, output) => {
    const panels = panel === outputs ? [] : [outputs / panel];
    const weights = tensor(TYPE.uint8, [...panels, inputs, panel], values);
    // The activations' step goes into the weights' scales, which spares a node.
    const steps = tensor(
      TYPE.float32,
      [...panels, 1, panel],
      scales.map((scale) => scale / LARGEST),
    );
    const operands = [rows, weights, peak, steps, zero, zero];
    const product = builder.op(`${CONTRIB}.MatMulIntegerToFloat`, operands);
    // From [panels, tokens, panel] back to [1, tokens, outputs]. The engine never runs a batch.
    const byToken = builder.op("Transpose", [terms === 2 ? addTerms(product) : product], { perm: [1, 0, 2] });
    builder.into([output], "Reshape", [byToken, int64List(1, -1, outputs)]);
  };
}
