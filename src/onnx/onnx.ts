import { field, floatField, integers, parse, strings, type WireField } from "./protobuf";

/** Field numbers, from onnx.proto. */
export const MODEL = { irVersion: 1, graph: 7, opset: 8 } as const;
export const OPSET = { domain: 1, version: 2 } as const;
export const GRAPH = { node: 1, name: 2, tensor: 5, input: 11, output: 12 } as const;
export const NODE = { input: 1, output: 2, op: 4, attribute: 5, domain: 7 } as const;
export const ATTRIBUTE = { name: 1, float: 2, integer: 3, graph: 6, integers: 8, type: 20 } as const;
export const TENSOR = { dims: 1, type: 2, name: 8, data: 9, external: 13, location: 14 } as const;
export const ENTRY = { key: 1, value: 2 } as const;
export const VALUE = { name: 1, type: 2 } as const;

export const TYPE = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, float16: 10 } as const;
export const CONTRIB = "com.microsoft";

export interface Graph {
  nodes: Node[];
  tensors: Map<string, Tensor>;
  inputs: Value[];
  outputs: Value[];
  /** The model's fields beside its graph: versions, operator sets, functions. */
  header: WireField[];
}

export interface Node {
  op: string;
  domain: string;
  /** An optional input or output that is left out has the name "". */
  inputs: string[];
  outputs: string[];
  attributes: Map<string, Uint8Array>;
}

export interface Tensor {
  readonly type: number;
  readonly dims: readonly number[];
  /** Raw little-endian values. Absent where the file lists them in `rest` instead. */
  readonly data?: Blob | Uint8Array;
  readonly rest?: readonly WireField[];
  /** In place of `data`, for values that were written to a data file already. */
  readonly external?: { readonly location: string; readonly offset: number; readonly length: number };
}

export interface Value {
  readonly name: string;
  readonly type: Uint8Array;
}

/** A number is an integer attribute; `{ float }` is a float. */
export type Attributes = Record<string, number | readonly number[] | { float: number }>;

export function encodeAttribute(name: string, value: Attributes[string]): Uint8Array {
  const [type, fields] =
    typeof value === "number"
      ? [2, [field(ATTRIBUTE.integer, value)]]
      : "float" in value
        ? [1, [floatField(ATTRIBUTE.float, value.float)]]
        : [7, value.map((item) => field(ATTRIBUTE.integers, item))];
  return field(NODE.attribute, [field(ATTRIBUTE.name, name), ...fields, field(ATTRIBUTE.type, type)]).payload;
}

/** `op` may start with a domain, as in `com.microsoft.MatMulNBits`. */
export function node(op: string, inputs: string[], outputs: string[], attributes: Attributes = {}): Node {
  const dot = op.lastIndexOf(".");
  return {
    op: op.slice(dot + 1),
    domain: op.slice(0, Math.max(dot, 0)),
    inputs,
    outputs,
    attributes: new Map(
      Object.entries(attributes).map(([name, value]) => [name, encodeAttribute(name, value)]),
    ),
  };
}

export function integerAttribute({ attributes }: Node, name: string): number | undefined {
  const attribute = attributes.get(name);
  return attribute && (integers(parse(attribute), ATTRIBUTE.integer)[0] ?? 0);
}

/** A graph's input or output. A string in `dims` names a size that varies. */
export function value(name: string, type: number, dims: readonly (number | string)[]): Value {
  const shape = dims.map((dim) => field(1, [field(typeof dim === "number" ? 1 : 2, dim)]));
  return { name, type: field(VALUE.type, [field(1, [field(1, type), field(2, shape)])]).payload };
}

export function elementType({ type }: Value): number | undefined {
  const [tensorType] = parse(type);
  return tensorType && integers(parse(tensorType.payload), 1)[0];
}

export function opsetVersion({ header }: Graph, domain: string): number | undefined {
  const opsets = header.filter(({ id }) => id === MODEL.opset).map(({ payload }) => parse(payload));
  const opset = opsets.find((fields) => (strings(fields, OPSET.domain)[0] ?? "") === domain);
  return opset && integers(opset, OPSET.version)[0];
}

export const tensor = (type: number, dims: readonly number[], values: ArrayBufferView): Tensor => ({
  type,
  dims,
  data: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
});

export const floatScalar = (number: number) => tensor(TYPE.float32, [], Float32Array.of(number));
export const int64List = (...list: number[]) =>
  tensor(TYPE.int64, [list.length], BigInt64Array.from(list, BigInt));
