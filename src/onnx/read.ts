import { ATTRIBUTE, ENTRY, GRAPH, MODEL, NODE, TENSOR, VALUE } from "./onnx";
import type { Graph, Node, Tensor, Value } from "./onnx";
import { bytesOf, integers, parse, payloads, scan, strings, type WireField } from "./protobuf";

type Unread = Blob | Uint8Array;

/** Finds a file of external data by the name that the graph gives it. */
export type FindFile = (location: string) => Blob;

/** Reads a model's structure. Its weights stay where they are, as slices of their files. */
export async function readGraph(file: Blob, findFile: FindFile): Promise<Graph> {
  const model = await scan(file);
  const [body] = payloads(model, MODEL.graph);
  if (!body) throw new Error("The file holds no graph.");
  const graph = await scan(body);
  const each = <T>(id: number, read: (fields: WireField[]) => T) =>
    Promise.all(payloads(graph, id).map(async (message) => read(parse(await bytesOf(message)))));
  return {
    nodes: await each(GRAPH.node, readNode),
    tensors: new Map(
      await Promise.all(payloads(graph, GRAPH.tensor).map((each) => readTensor(each, findFile))),
    ),
    inputs: await each(GRAPH.input, readValue),
    outputs: await each(GRAPH.output, readValue),
    header: await allBut(model, MODEL.graph),
  };
}

const allBut = (fields: WireField<Unread>[], left: number): Promise<WireField[]> =>
  Promise.all(
    fields
      .filter(({ id }) => id !== left)
      .map(async (each) => ({ ...each, payload: await bytesOf(each.payload) })),
  );

const text = (fields: WireField[], id: number) => strings(fields, id)[0] ?? "";

const readNode = (fields: WireField[]): Node => ({
  op: text(fields, NODE.op),
  domain: text(fields, NODE.domain),
  inputs: strings(fields, NODE.input),
  outputs: strings(fields, NODE.output),
  attributes: new Map(
    payloads(fields, NODE.attribute).map((each) => [text(parse(each), ATTRIBUTE.name), each]),
  ),
});

const readValue = (fields: WireField[]): Value => ({
  name: text(fields, VALUE.name),
  type: payloads(fields, VALUE.type)[0] ?? new Uint8Array(),
});

async function readTensor(message: Unread, findFile: FindFile): Promise<[string, Tensor]> {
  const scanned = await scan(message);
  const fields = await allBut(scanned, TENSOR.data);
  const known: number[] = Object.values(TENSOR);
  const tensor = {
    type: integers(fields, TENSOR.type)[0] ?? 0,
    dims: integers(fields, TENSOR.dims),
    data: externalData(fields, findFile) ?? payloads(scanned, TENSOR.data)[0],
    rest: fields.filter(({ id }) => !known.includes(id)),
  };
  return [text(fields, TENSOR.name), tensor];
}

function externalData(fields: WireField[], findFile: FindFile): Blob | undefined {
  const entries = payloads(fields, TENSOR.external).map(parse);
  const { location, offset, length } = Object.fromEntries(
    entries.map((entry) => [text(entry, ENTRY.key), text(entry, ENTRY.value)]),
  );
  if (location === undefined) return undefined;
  const start = Number(offset ?? 0);
  const file = findFile(location);
  const end = length === undefined ? file.size : start + Number(length);
  if (Math.max(start, end) > file.size) throw new Error(`${location} ends before its last tensor.`);
  return file.slice(start, end);
}
