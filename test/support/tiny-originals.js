import { noise } from "./model-server.js";
import { tinyModel } from "./site.js";

const json = (value) => Buffer.from(JSON.stringify(value));

/** A safetensors file of float32 tensors with the given shapes, whose small values depend on their names. */
function safetensors(shapes) {
  const [header, parts] = [{}, []];
  let offset = 0;
  for (const [name, shape] of shapes) {
    const bytes = 4 * shape.reduce((a, b) => a * b);
    const seed = [...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 7);
    const values = Float32Array.from(new Int32Array(noise(bytes, seed).buffer), (value) =>
      shape.length === 1 ? 1 : Math.sin(value) * 0.2,
    );
    header[name] = { dtype: "F32", shape, data_offsets: [offset, (offset += bytes)] };
    parts.push(Buffer.from(values.buffer));
  }
  const text = json(header);
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...parts]);
}

function shapesOf({ hidden_size: hidden, intermediate_size: wide, vocab_size, num_hidden_layers }) {
  const layer = Object.entries({
    input_layernorm: [hidden],
    post_attention_layernorm: [hidden],
    "self_attn.q_proj": [hidden, hidden],
    "self_attn.k_proj": [hidden / 2, hidden],
    "self_attn.v_proj": [hidden / 2, hidden],
    "self_attn.o_proj": [hidden, hidden],
    "mlp.gate_proj": [wide, hidden],
    "mlp.up_proj": [wide, hidden],
    "mlp.down_proj": [hidden, wide],
  });
  const layers = Array.from({ length: num_hidden_layers }, (_, at) =>
    layer.map(([name, shape]) => [`model.layers.${at}.${name}.weight`, shape]),
  );
  return [
    ["model.embed_tokens.weight", [vocab_size, hidden]],
    ["model.norm.weight", [hidden]],
    ...layers.flat(),
  ];
}

function inTwoShards(shapes) {
  const shards = [0, 1].map((at) => [
    `model-0000${at + 1}-of-00002.safetensors`,
    shapes.filter((_, index) => index % 2 === at),
  ]);
  const places = shards.flatMap(([file, held]) => held.map(([name]) => [name, file]));
  return {
    "model.safetensors.index.json": json({ weight_map: Object.fromEntries(places) }),
    ...Object.fromEntries(shards.map(([file, held]) => [file, safetensors(held)])),
  };
}

/** The tiny model as a maker would publish it, with `changes` to its config. */
export async function tinyOriginals({ sharded = false, ...changes } = {}) {
  const exported = await tinyModel();
  const config = { ...JSON.parse(exported["config.json"]), tie_word_embeddings: true, ...changes };
  const shapes = shapesOf(config);
  return {
    "config.json": json(config),
    "tokenizer.json": exported["tokenizer.json"],
    "tokenizer_config.json": exported["tokenizer_config.json"],
    ...(sharded ? inTwoShards(shapes) : { "model.safetensors": safetensors(shapes) }),
  };
}

/** A LoRA adapter for one matrix of the tiny model, with `changes` to its config. */
export function tinyAdapter({ r = 2, matrix = "self_attn.q_proj", ...changes } = {}) {
  const name = `base_model.model.model.layers.0.${matrix}`;
  return {
    "adapter_config.json": json({ r, lora_alpha: r, base_model_name_or_path: "acme/base", ...changes }),
    "adapter_model.safetensors": safetensors([
      [`${name}.lora_A.weight`, [r, 64]],
      [`${name}.lora_B.weight`, [64, r]],
    ]),
  };
}
