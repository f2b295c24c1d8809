import { AutoModelForCausalLM } from "@huggingface/transformers";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createNodeProvider } from "../../../src/providers/node";
import { writeTinyModel } from "../../support/tiny-model";
import { scratch } from "../../cli/support";

afterEach(() => vi.restoreAllMocks());

test("a rewritten graph that fails its first pass is released, and the untouched one runs", async () => {
  const model = await scratch();
  await writeTinyModel(model);
  const failing = { forward: () => Promise.reject(new Error("No kernel.")), dispose: vi.fn(async () => []) };
  vi.spyOn(AutoModelForCausalLM, "from_pretrained").mockResolvedValueOnce(failing);
  const provider = createNodeProvider({ model, threads: 1 });
  onTestFinished(provider.dispose);
  const diagnostics = [];
  provider.diagnostics$.subscribe((diagnostic) => diagnostics.push(diagnostic));

  await provider.load(() => {});
  expect(failing.dispose).toHaveBeenCalledOnce();
  expect(diagnostics).toMatchObject([{ from: "rewrite", reason: expect.stringContaining("No kernel.") }]);
  expect(await provider.availability()).toEqual({ state: "available" });
});

test("an unknown option throws", () => {
  expect(() => createNodeProvider({ thread: 1 })).toThrow('no option "thread"');
});
