// On WASM, where the peer runs. Native kernels saturate on x86 without VNNI.
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { expect, test } from "vitest";
import { eightBitProducts } from "../../scripts/models/eight-bits";
import { Builder } from "../../src/onnx/builder";
import { TYPE, value } from "../../src/onnx/onnx";
import { writeGraph } from "../../src/onnx/write";
import { tinyGraph } from "../support/tiny-model";

test("a q8 product agrees with the float one, on channels of any size", async () => {
  const [N, K] = [3, 8];
  const weights = Float32Array.from({ length: N * K }, (_, at) => Math.sin(at) * 10 ** Math.floor(at / K));
  const row = Float32Array.from({ length: K }, (_, at) => Math.cos(at) / 4 + 0.1);
  const graph = {
    ...{ nodes: [], tensors: new Map(), header: (await tinyGraph()).header },
    inputs: [value("row", TYPE.float32, [1, K])],
  };
  const product = eightBitProducts(new Builder(graph, "test"))("row", weights, N, K);
  graph.outputs = [value(product, TYPE.float32, [1, N])];

  env.wasm.numThreads = 1;
  const session = await InferenceSession.create((await writeGraph(graph, Infinity)).graph);
  const { data } = (await session.run({ row: new Tensor(row, [1, K]) }))[product];
  for (let channel = 0; channel < N; channel++) {
    const exact = row.reduce((sum, x, at) => sum + x * weights[channel * K + at], 0);
    expect(Math.abs(data[channel] - exact) / 10 ** channel).toBeLessThan(0.01);
  }
});
