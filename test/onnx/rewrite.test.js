import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { describe, expect, it } from "vitest";
import { nodesOf } from "../../src/onnx/builder";
import { encodeAttribute, MODEL, tensor, TYPE } from "../../src/onnx/onnx";
import { readGraph } from "../../src/onnx/read";
import { isRecognised, rewrite } from "../../src/onnx/rewrite";
import { writeGraph } from "../../src/onnx/write";
import { TINY_CONFIG, tinyGraph } from "../support/tiny-model";

env.wasm.numThreads = 1;

const TOKENS = [70, 12, 200, 12, 99, 145, 31];
const VOCABULARY = TINY_CONFIG.vocab_size;

const reread = async (graph) => readGraph(new Blob([(await writeGraph(graph, Infinity)).graph]));

/** Runs a graph on the WASM runtime, from an empty cache. */
async function run(graph, { embedding } = {}, keep = TOKENS.length) {
  const { graph: bytes, externalData } = await writeGraph(graph);
  const session = await InferenceSession.create(bytes, { externalData });
  const int64 = (values, dims) => new Tensor("int64", BigInt64Array.from(values, BigInt), dims);
  const feeds = {
    input_ids: int64(TOKENS, [1, TOKENS.length]),
    attention_mask: int64(
      TOKENS.map(() => 1),
      [1, TOKENS.length],
    ),
    num_logits_to_keep: int64([keep], []),
  };
  if (embedding) {
    const {
      rows,
      dims: [width],
    } = embedding;
    const picked = new Blob(TOKENS.map((token) => rows.slice(token * width * 4, (token + 1) * width * 4)));
    feeds.inputs_embeds = new Tensor(new Float32Array(await picked.arrayBuffer()), [1, TOKENS.length, width]);
  }
  const noPast = new Tensor("float32", [], [1, 2, 0, 16]);
  const outputs = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, feeds[name] ?? noPast])),
  );
  await session.release();
  return outputs;
}

const relativeError = (values, reference) =>
  Math.hypot(...values.map((value, at) => value - reference[at])) / Math.hypot(...reference);

describe.each([
  ["a 4-bit output layer", {}],
  ["operator set 14", { opset: 14 }],
  ["a tied float output layer", { floatHead: true }],
])("a graph with %s", (_, options) => {
  it("gives the same logits and cache on WASM with every product in int8", async () => {
    const stock = await run(await tinyGraph(options));
    const graph = await reread(await tinyGraph(options));
    const traits = await rewrite(graph, "wasm", () => {});
    const tuned = await run(graph, traits);

    expect(["MatMulNBits", "MatMul"].flatMap((op) => nodesOf(graph, op))).toEqual([]);
    expect(nodesOf(graph, "GroupQueryAttention").map(({ inputs }) => graph.tensors.has(inputs[11]))).toEqual([
      true,
      true,
    ]);
    expect(traits).toMatchObject({ newRowsOnly: true, embedding: { dims: [64] } });
    expect(graph.inputs.map(({ name }) => name)).not.toContain("input_ids");
    expect(relativeError(tuned.logits.data, stock.logits.data)).toBeLessThan(0.04);
    expect(relativeError(tuned["present.1.key"].data, stock["present.1.key"].data)).toBeLessThan(0.04);
  });

  it("on WebGPU gives the last logits exactly, and holds a tied table once", async () => {
    const stock = await run(await tinyGraph(options));
    const graph = await reread(await tinyGraph(options));
    const traits = await rewrite(graph, "webgpu", () => {});
    const { logits } = await run(graph, traits, 2);

    expect(traits.newRowsOnly).toBe(false);
    expect(traits.embedding?.type).toBe(options.floatHead && "float32");
    expect(nodesOf(graph, "Transpose")).toEqual([]);
    expect(nodesOf(graph, "GroupQueryAttention")[0].inputs).toHaveLength(9);
    expect(logits.dims).toEqual([1, 2, VOCABULARY]);
    expect(relativeError(logits.data, stock.logits.data.slice(-2 * VOCABULARY))).toBeLessThan(1e-5);
  });
});

it("reports progress that only grows, up to 1", async () => {
  const progress = [];
  await rewrite(await reread(await tinyGraph()), "wasm", (done) => progress.push(done));
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(1);
});

it("gives the same logits for products with zero points", async () => {
  async function withZeroPoints() {
    const graph = await tinyGraph();
    for (const [index, { inputs }] of nodesOf(graph, "MatMulNBits").entries()) {
      const [outputs, blocks] = graph.tensors.get(inputs[1]).dims;
      const zeros = Uint8Array.from(
        { length: (outputs * blocks) / 2 },
        (_, at) => 0x55 + ((at * 7) % 6) + 16 * (at % 7),
      );
      graph.tensors.set(`zeros${index}`, tensor(TYPE.uint8, [outputs, blocks / 2], zeros));
      inputs.push(`zeros${index}`);
    }
    return graph;
  }
  const stock = await run(await withZeroPoints());
  const graph = await reread(await withZeroPoints());
  const tuned = await run(graph, await rewrite(graph, "wasm", () => {}));
  expect(nodesOf(graph, "MatMulNBits")).toEqual([]);
  expect(relativeError(tuned.logits.data, stock.logits.data)).toBeLessThan(0.04);
  expect(relativeError((await run(await tinyGraph())).logits.data, stock.logits.data)).toBeGreaterThan(0.5);
});

it("leaves alone a product that it does not recognise", async () => {
  const graph = await reread(await tinyGraph());
  const [withFloatZeros, eightBit] = nodesOf(graph, "MatMulNBits");
  withFloatZeros.inputs.push(withFloatZeros.inputs[2]);
  eightBit.attributes.set("bits", encodeAttribute("bits", 8));
  await rewrite(graph, "wasm", () => {});
  expect(nodesOf(graph, "MatMulNBits")).toEqual([withFloatZeros, eightBit]);
});

it("does not recognise a graph whose operator sets it cannot add to", async () => {
  const graph = await tinyGraph();
  expect(isRecognised(graph)).toBe(true);
  expect(isRecognised({ ...graph, header: graph.header.filter(({ id }) => id !== MODEL.opset) })).toBe(false);
});
