import { ENTRY, GRAPH, MODEL, NODE, TENSOR, VALUE } from "./onnx";
import type { Graph, Node, Tensor, Value } from "./onnx";
import { bytesOf, encode, field, type WireField } from "./protobuf";

export interface GraphFiles {
  readonly graph: Uint8Array;
  readonly externalData: { path: string; data: Uint8Array }[];
}

/** Shape inference needs to see small tensors, such as a `Reshape`'s target. */
const LARGEST_INLINE = 1024;
const EXTERNAL = 1;

/**
 * Writes each tensor over `largestInline` bytes as a file of its own. ONNX Runtime copies a graph into its heap
 * whole and then parses it into a second copy, but it reads external data straight into place.
 */
export async function writeGraph(graph: Graph, largestInline = LARGEST_INLINE): Promise<GraphFiles> {
  const externalData: GraphFiles["externalData"] = [];

  async function writeTensor([name, tensor]: [string, Tensor], index: number) {
    const { type, dims, data, external, rest = [] } = tensor;
    const fields = [
      ...dims.map((dim) => field(TENSOR.dims, dim)),
      field(TENSOR.type, type),
      field(TENSOR.name, name),
    ];
    if (external) return [...fields, ...externalFields(external)];
    if (!data) return [...fields, ...rest];
    const bytes = data instanceof Uint8Array ? data : await bytesOf(data);
    if (bytes.length <= largestInline) return [...fields, field(TENSOR.data, bytes)];
    const path = `weights_${index}`;
    externalData.push({ path, data: bytes });
    return [...fields, ...externalFields({ location: path })];
  }

  const tensors = await Promise.all([...graph.tensors].map(writeTensor));
  const body = [
    ...graph.nodes.map((each) => field(GRAPH.node, writeNode(each))),
    field(GRAPH.name, "model"),
    ...tensors.map((each) => field(GRAPH.tensor, each)),
    ...graph.inputs.map((each) => field(GRAPH.input, writeValue(each))),
    ...graph.outputs.map((each) => field(GRAPH.output, writeValue(each))),
  ];
  return { graph: encode([...graph.header, field(MODEL.graph, body)]), externalData };
}

const externalFields = (entries: Record<string, string | number>): WireField[] => [
  ...Object.entries(entries).map(([key, value]) =>
    field(TENSOR.external, [field(ENTRY.key, key), field(ENTRY.value, String(value))]),
  ),
  field(TENSOR.location, EXTERNAL),
];

const writeNode = ({ op, domain, inputs, outputs, attributes }: Node): WireField[] => [
  ...inputs.map((name) => field(NODE.input, name)),
  ...outputs.map((name) => field(NODE.output, name)),
  field(NODE.op, op),
  ...[...attributes.values()].map((attribute) => field(NODE.attribute, attribute)),
  field(NODE.domain, domain),
];

const writeValue = ({ name, type }: Value): WireField[] => [field(VALUE.name, name), field(VALUE.type, type)];
