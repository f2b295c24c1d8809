import { expect, test } from "vitest";
import { randomWeights } from "../support/tiny-model";
import {
  checkpoint,
  CONFIGS,
  converted,
  graphOf,
  json,
  logitsOf,
  relativeError,
  safetensors,
  tensorsOf,
} from "./support";

const CHANGED = ["0.self_attn.q_proj", "0.shared_mlp.input_linear", "1.shared_mlp.output_linear"].map(
  (name) => `model.layers.${name}`,
);
const keyOf = (name, half) => `base_model.model.${name}.lora_${half}.weight`;

function factors(rank) {
  const base = tensorsOf(CONFIGS.granite);
  const shapes = CHANGED.flatMap((name) => {
    const [rows, columns] = base[`${name}.weight`].shape;
    return [
      [keyOf(name, "A"), [rank, columns]],
      [keyOf(name, "B"), [rows, rank]],
    ];
  });
  return Object.fromEntries(shapes.map(([key, shape]) => [key, randomWeights(key, shape)]));
}

const withAdapter = (config, tensors) =>
  checkpoint(CONFIGS.granite)
    .set("adapter_config.json", json(config))
    .set("adapter_model.safetensors", safetensors(tensors));

const logitsFrom = async (files) => logitsOf(await graphOf(await converted(files)));

test.each([3, 8, 19])("an adapter of rank %i equals weights that have it added", async (r) => {
  const [merged, adapter] = [tensorsOf(CONFIGS.granite), factors(r)];
  for (const name of CHANGED) {
    const {
      shape: [, columns],
      values,
    } = merged[`${name}.weight`];
    const [a, b] = ["A", "B"].map((half) => adapter[keyOf(name, half)].values);
    for (let at = 0; at < values.length; at++)
      for (let k = 0; k < r; k++)
        values[at] += 2 * b[Math.floor(at / columns) * r + k] * a[k * columns + (at % columns)];
  }
  const expected = await logitsFrom(checkpoint(CONFIGS.granite, merged));
  expect(
    relativeError(await logitsFrom(withAdapter({ r, lora_alpha: 2 * r }, adapter)), expected),
  ).toBeLessThan(0.002);
  expect(relativeError(await logitsFrom(checkpoint(CONFIGS.granite)), expected)).toBeGreaterThan(0.1);
});

test("the converted model names the format that its adapter was trained on", async () => {
  const marksOf = async (files) =>
    JSON.parse(await (await converted(files)).get("config.json").text()).local_agent;
  const config = { r: 2, lora_alpha: 2, local_agent_format: "page", rank_pattern: {}, modules_to_save: null };
  expect(await marksOf(withAdapter(config, factors(2)))).toEqual({ dtype: "q8", format: "page" });
  expect(await marksOf(checkpoint(CONFIGS.granite))).toEqual({ dtype: "q8" });
});

const { [keyOf(CHANGED[0], "B")]: spare, ...unpaired } = factors(2);

test.each([
  ["uses use_dora", { use_dora: true }],
  ["uses use_rslora", { use_rslora: true }],
  ["uses rank_pattern", { rank_pattern: { q_proj: 4 } }],
  ["uses bias", { bias: "all" }],
  ["uses init_lora_weights", { init_lora_weights: "pissa" }],
  ["Only LoRA", { peft_type: "IA3" }],
  ["needs numbers for r and lora_alpha", { lora_alpha: undefined }],
  ["is 2 × 64, where 4 × 64 is needed", { r: 4 }],
  ["has no tensors", {}, {}],
  ["has no tensor base_model.model.model.layers.0.self_attn.q_proj.lora_B", {}, unpaired],
  ["matches no matrix", {}, { ...factors(2), [keyOf("model.layers.2.self_attn.q_proj", "B")]: spare }],
])("an adapter is refused: %s", async (message, changes, tensors = factors(2)) => {
  await expect(converted(withAdapter({ r: 2, lora_alpha: 2, ...changes }, tensors))).rejects.toThrow(message);
});
