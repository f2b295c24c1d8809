import { expect, test } from "vitest";
import { dynamicProducts } from "../../bench/peer-model";
import { nodesOf } from "../../src/onnx/builder";
import { checkpoint, CONFIGS, converted, graphOf, logitsOf, relativeError } from "../models/support";

test("the peer's graph is the same model as ours, within its coarser activations", async () => {
  const files = await converted(checkpoint(CONFIGS.granite));
  const graph = await graphOf(files);
  await dynamicProducts(graph);
  expect(nodesOf(graph, "MatMulNBits")).toEqual([]);
  expect(relativeError(await logitsOf(graph), await logitsOf(await graphOf(files)))).toBeLessThan(0.1);
});
