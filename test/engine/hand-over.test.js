import { expect, it } from "vitest";
import { freeOnceCopied } from "../../src/engine/hand-over";
import { TYPE } from "../../src/onnx/onnx";

it("frees a matrix when the next is asked for, and never a float or a part of a buffer", () => {
  const [first, second, floats] = [0, 1, 2].map(() => new Uint8Array(8));
  const part = new Uint8Array(16).subarray(8);
  const all = [first, floats, part, second];
  const tensors = all.map((data, at) => [at, { type: data === floats ? TYPE.float32 : TYPE.uint8, data }]);
  // Node 20 has no `transfer`.
  for (const { buffer } of all) buffer.transfer ??= () => structuredClone(buffer, { transfer: [buffer] });
  freeOnceCopied({ tensors: new Map(tensors) });
  expect([first, ...all].map((data) => data.subarray(0, 8).length)).toEqual([8, 8, 8, 8, 8]);
  expect(all.map(({ length }) => length)).toEqual([0, 8, 8, 8]);
});
