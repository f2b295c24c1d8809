import { node, opsetVersion, type Attributes, type Graph, type Node, type Tensor } from "./onnx";

type Operand = string | Tensor;

/** Adds to a graph under fresh names. ONNX Runtime sorts nodes itself, so they can be added in any order. */
export class Builder {
  private count = 0;

  constructor(
    private readonly graph: Graph,
    private readonly prefix: string,
  ) {}

  get opset(): number {
    return opsetVersion(this.graph, "") ?? 0;
  }

  /** Equal small constants share a name, as each one costs the runtime time to set up. */
  constant(tensor: Tensor): string {
    const { type, dims, data } = tensor;
    const isSmall = data instanceof Uint8Array && data.length <= 32;
    const name = isSmall
      ? `${this.prefix}/${[type, dims.join("x"), data.join(".")].join(":")}`
      : this.freshName();
    this.graph.tensors.set(name, tensor);
    return name;
  }

  /** Adds a node with one output, and returns that output's name. */
  op(op: string, inputs: Operand[], attributes?: Attributes): string {
    const output = this.freshName();
    this.into([output], op, inputs, attributes);
    return output;
  }

  into(outputs: string[], op: string, inputs: Operand[], attributes?: Attributes): void {
    const names = inputs.map((input) => (typeof input === "string" ? input : this.constant(input)));
    this.graph.nodes.push(node(op, names, outputs, attributes));
  }

  remove(old: Node): void {
    this.graph.nodes = this.graph.nodes.filter((each) => each !== old);
  }

  freshName(): string {
    return `${this.prefix}/${this.count++}`;
  }
}

export const nodesOf = (graph: Graph, op: string): Node[] => graph.nodes.filter((each) => each.op === op);

export const producers = (graph: Graph): Map<string, Node> =>
  new Map(graph.nodes.flatMap((each) => each.outputs.filter(Boolean).map((name) => [name, each] as const)));

/** Drops the nodes, tensors and inputs that no output depends on. */
export function prune(graph: Graph): void {
  const producerOf = producers(graph);
  const needed = new Set(graph.outputs.map(({ name }) => name));
  for (const name of needed)
    for (const input of producerOf.get(name)?.inputs ?? []) if (input) needed.add(input);
  graph.nodes = graph.nodes.filter(({ outputs }) => outputs.some((name) => needed.has(name)));
  graph.tensors = new Map([...graph.tensors].filter(([name]) => needed.has(name)));
  graph.inputs = graph.inputs.filter(({ name }) => needed.has(name));
}
