import { quantizeActivations, type Multiply, type Terms } from "./activations";
import { Builder, producers } from "./builder";
import { integerAttribute, TYPE, type Graph, type Node } from "./onnx";
import {
  fromEightBits,
  fromFloatRows,
  fromFourBits,
  type Int8Weights,
  type MatrixLayout,
} from "./requantize";
import { bytesOf } from "./protobuf";
import { tiedTable } from "./tied-output";

interface Product extends Omit<MatrixLayout, "panel"> {
  readonly node: Node;
  convert(layout: MatrixLayout): Promise<Int8Weights>;
}

type Recognise = (graph: Graph, node: Node, producerOf: Map<string, Node>) => Product | undefined;

/** Narrow panels suit short passes, and wide ones long passes. The output layer only ever sees a few tokens. */
const PANELS = [64, 32, 16, 8, 4];
const OUTPUT_PANELS = [16, 8, 4];

const BACKENDS: Record<"wasm" | "native", { kinds: Recognise[]; inPanels: boolean }> = {
  // `MatMulNBits` dequantises its weights on every pass on WASM.
  wasm: { kinds: [fourBitProduct, eightBitProduct, tiedProduct], inPanels: true },
  // The native `MatMulNBits` quantises activations once, which is too coarse for Granite.
  // The runtime packs a whole matrix once, but would pack panels on every pass.
  native: { kinds: [eightBitProduct], inPanels: false },
};

/**
 * Lays out the weights of each `MatMulNBits` as int8, once, for the integer kernel. A float output layer that is the
 * embedding table transposed gets the same treatment.
 */
export async function int8Products(
  graph: Graph,
  backend: keyof typeof BACKENDS,
  terms: Terms,
  onProgress: (done: number) => void,
): Promise<void> {
  const { kinds, inPanels } = BACKENDS[backend];
  const producerOf = producers(graph);
  const products = graph.nodes
    .flatMap((each) => kinds.flatMap((recognise) => recognise(graph, each, producerOf) ?? []))
    .flatMap((product) => {
      const panels = product.node.outputs[0] === "logits" ? OUTPUT_PANELS : PANELS;
      const panel = panels.find((width) => product.outputs % width === 0);
      return panel ? { ...product, panel: inPanels ? panel : product.outputs } : [];
    });
  const convert = (at: number) => products[at]?.convert(products[at]);
  const total = products.reduce((sum, { inputs, outputs }) => sum + inputs * outputs, 0);

  const builder = new Builder(graph, "int8-products");
  const quantized = new Map<string, Multiply>();
  let done = 0;
  let next = convert(0);
  for (const [at, product] of products.entries()) {
    const current = next!;
    // The next weights are read from disk while these are converted.
    next = convert(at + 1);
    next?.catch(() => undefined);

    const { node, inputs, outputs } = product;
    const activations = node.inputs[0]!;
    if (!quantized.has(activations))
      quantized.set(activations, quantizeActivations(builder, activations, terms));
    builder.remove(node);
    quantized.get(activations)!(await current, product, node.outputs[0]!);
    onProgress((done += inputs * outputs) / total);
  }
}

function fourBitProduct(graph: Graph, node: Node): Product | undefined {
  if (node.op !== "MatMulNBits" || (integerAttribute(node, "bits") ?? 4) !== 4) return undefined;
  const [, packed, scales, zeros, ...extras] = node.inputs.map((name) => graph.tensors.get(name) ?? name);
  const [inputs = 0, outputs = 0, block = 0] = ["K", "N", "block_size"].map((name) =>
    integerAttribute(node, name),
  );
  if (typeof packed !== "object" || typeof scales !== "object" || extras.some(Boolean)) return undefined;
  const { data: packedData } = packed;
  const { data: scaleData } = scales;
  if (!packedData || !scaleData || scales.type !== TYPE.float32 || inputs % block !== 0) return undefined;
  // Zeros may also be floats, which no integer stands for.
  const zeroData = typeof zeros === "object" && zeros.type === TYPE.uint8 ? zeros.data : undefined;
  if (zeros && !zeroData) return undefined;
  return {
    node,
    inputs,
    outputs,
    async convert(layout) {
      const [nibbles, blockScales] = await Promise.all([bytesOf(packedData), bytesOf(scaleData)]);
      const zeroBytes = zeroData && (await bytesOf(zeroData));
      return fromFourBits(nibbles, new Float32Array(blockScales.buffer), layout, zeroBytes);
    },
  };
}

/** A converted model's product: each row's one scale is repeated for its blocks. */
function eightBitProduct(graph: Graph, node: Node, producerOf: Map<string, Node>): Product | undefined {
  if (node.op !== "MatMulNBits" || integerAttribute(node, "bits") !== 8) return undefined;
  const [, weights = "", blockScales = "", ...extras] = node.inputs;
  const repeat = producerOf.get(blockScales);
  const scales = repeat?.op === "Expand" ? graph.tensors.get(repeat.inputs[0]!) : undefined;
  const [rowData, scaleData] = [graph.tensors.get(weights)?.data, scales?.data];
  if (!rowData || !scaleData || scales?.type !== TYPE.float32 || scales.dims[1] !== 1 || extras.some(Boolean))
    return undefined;
  return {
    node,
    inputs: integerAttribute(node, "K")!,
    outputs: scales.dims[0]!,
    async convert(layout) {
      const [rows, rowScales] = await Promise.all([bytesOf(rowData), bytesOf(scaleData)]);
      return fromEightBits(rows, new Float32Array(rowScales.buffer), layout);
    },
  };
}

function tiedProduct(graph: Graph, node: Node, producerOf: Map<string, Node>): Product | undefined {
  const table = tiedTable(graph, node, producerOf);
  if (table?.type !== TYPE.float32) return undefined;
  const { data, inputs, outputs } = table;
  return { node, inputs, outputs, convert: (layout) => fromFloatRows(data, layout) };
}
