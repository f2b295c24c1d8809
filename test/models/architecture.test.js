import { expect, test } from "vitest";
import { readArchitecture } from "../../src/models/architecture";
import { rotaryTable } from "../../src/models/rotary";
import { CONFIGS } from "./support";

const { llama, qwen2, granite } = CONFIGS;

test.each([
  ["not an object", null],
  ['model_type is "gemma3"', { ...llama, model_type: "gemma3" }],
  ['"mamba" layers', { ...granite, layer_types: ["attention", "mamba"] }],
  ['"mamba" layers', { ...granite, layer_types: undefined }],
  ["mixture of experts", { ...granite, num_local_experts: 8 }],
  ["no rotary position embedding", { ...granite, position_embedding_type: "nope" }],
  ["sliding_attention", { ...qwen2, use_sliding_window: true, max_window_layers: 1 }],
  ["sliding_attention", { ...qwen2, layer_types: ["full_attention", "sliding_attention"] }],
  ['rope scaling is "yarn"', { ...qwen2, rope_scaling: { type: "yarn", factor: 4 } }],
  ["quantised already", { ...llama, quantization_config: { quant_method: "awq" } }],
  ["hidden_act", { ...llama, hidden_act: "gelu" }],
  ["no valid hidden_size", { ...llama, hidden_size: "64" }],
  ["multiples of 32", { ...llama, intermediate_size: 100 }],
  ["too large", { ...llama, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32 }],
])("a model is refused from its config: %s", (message, config) => {
  expect(() => readArchitecture(config)).toThrow(message);
});

test("a sliding window that no layer uses is no obstacle", () => {
  for (const window of [{ use_sliding_window: false }, { use_sliding_window: true, max_window_layers: 2 }])
    expect(readArchitecture({ ...qwen2, sliding_window: 4096, ...window }).family).toBe("qwen2");
});

test("Llama 3's scaling keeps short waves, slows long ones and blends between, in either style of config", () => {
  const scaling = {
    rope_type: "llama3",
    factor: 8,
    low_freq_factor: 1,
    high_freq_factor: 4,
    original_max_position_embeddings: 64,
  };
  const { rotary } = readArchitecture({ ...llama, rope_theta: 256, rope_scaling: scaling });
  const parameters = { ...scaling, rope_theta: 256 };
  expect(readArchitecture({ ...llama, rope_theta: undefined, rope_parameters: parameters }).rotary).toEqual(
    rotary,
  );

  // Unscaled, the four pairs turn by 1, 1/4, 1/16 and 1/64 for each token.
  const angles = [...rotaryTable(rotary, 2, 4, "sin").subarray(4)].map(Math.asin);
  expect(angles).toEqual([1, 0.144014, 1 / 128, 1 / 512].map((angle) => expect.closeTo(angle, 5)));
});
