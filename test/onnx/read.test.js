import fc from "fast-check";
import { expect, it } from "vitest";
import { readGraph } from "../../src/onnx/read";
import { writeGraph } from "../../src/onnx/write";
import { tinyGraph } from "../support/tiny-model";

const inOneFile = async (graph) => Buffer.from((await writeGraph(graph, Infinity)).graph);
const original = await inOneFile(await tinyGraph());

it("reads back what was written, byte for byte", async () => {
  expect((await inOneFile(await readGraph(new Blob([original])))).equals(original)).toBe(true);
});

it("leaves large weights unread", async () => {
  const { tensors } = await readGraph(new Blob([original]));
  expect([...tensors.values()].find(({ dims }) => dims[0] === 260).data).toBeInstanceOf(Blob);
});

it("follows external data", async () => {
  const { graph, externalData } = await writeGraph(await tinyGraph());
  const findFile = (location) => new Blob([externalData.find(({ path }) => path === location).data]);
  expect(graph.length).toBeLessThan(original.length / 10);
  expect((await inOneFile(await readGraph(new Blob([graph]), findFile))).equals(original)).toBe(true);
});

it("refuses a file that was cut short, or is a web page", async () => {
  await expect(readGraph(new Blob([original.subarray(0, -9)]))).rejects.toThrow("damaged");
  await expect(readGraph(new Blob(["<!doctype html><title>Not found</title>"]))).rejects.toThrow("damaged");
  await expect(readGraph(new Blob([]))).rejects.toThrow("no graph");
});

it("ends on any damage, with a graph or an error that says so", async () => {
  const damage = fc.array(fc.tuple(fc.nat(6000), fc.nat(255)), { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(damage, async (changes) => {
      const bytes = Uint8Array.from(original);
      for (const [at, byte] of changes) bytes[at] = byte;
      const outcome = await readGraph(new Blob([bytes]), () => new Blob()).then(() => "read", String);
      expect(outcome).toMatch(/^read$|damaged|no graph/);
    }),
    { seed: 11, numRuns: 100 },
  );
});
