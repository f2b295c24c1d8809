import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readArchitecture } from "../../src/models/architecture";
import { llamaGraph } from "../../src/models/llama-graph";
import { rotaryTable } from "../../src/models/rotary";
import { CONTRIB, MODEL, OPSET, tensor, TYPE } from "../../src/onnx/onnx";
import { field } from "../../src/onnx/protobuf";
import { writeGraph } from "../../src/onnx/write";

const CONTROLS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|unused|>"];

export const TINY_CONFIG = {
  model_type: "llama",
  hidden_size: 64,
  intermediate_size: 128,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  max_position_embeddings: 4096,
  rms_norm_eps: 1e-5,
  rope_theta: 10000,
  vocab_size: CONTROLS.length + 256,
  tie_word_embeddings: true,
  eos_token_id: 2,
};

/** How a byte-level tokenizer spells each byte. */
function byteSpellings() {
  const printable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  let spare = 256;
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(printable(byte) ? byte : spare++));
}

const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };

export const TOKENIZER = {
  added_tokens: CONTROLS.map((content, id) => ({ id, content, special: true })),
  normalizer: null,
  pre_tokenizer: byteLevel,
  post_processor: null,
  decoder: byteLevel,
  model: {
    type: "BPE",
    vocab: Object.fromEntries([...CONTROLS, ...byteSpellings()].map((spelling, id) => [spelling, id])),
    merges: [],
  },
};

export const TOKENIZER_CONFIG = {
  eos_token: "<|im_end|>",
  chat_template:
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}" +
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}",
};

function shapeOf(name) {
  const { hidden_size: hidden, intermediate_size: wide, vocab_size } = TINY_CONFIG;
  if (name.includes("norm")) return [hidden];
  if (name.includes("embed")) return [vocab_size, hidden];
  if (/[kv]_proj/.test(name)) return [hidden / 2, hidden];
  if (/gate|up_proj/.test(name)) return [wide, hidden];
  return [hidden, name.includes("down") ? wide : hidden];
}

/** Seeded by the tensor's name. Each norm has one large channel, as in trained models. */
export function randomWeights(name, shape = shapeOf(name)) {
  let state = [...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 7);
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) / 2 ** 31;
  const value = shape.length === 1 ? (_, at) => (at === 5 ? 8 : 1) : () => random() * 0.2;
  return { shape, values: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, value) };
}

const BLOCK = 32;

/** Symmetric 4-bit blocks, in `MatMulNBits`' layout: each block's largest value becomes -8. */
function toFourBits({ shape: [N, K], values }) {
  const packed = new Uint8Array(values.length / 2);
  const scales = new Float32Array(values.length / BLOCK).map((_, block) => {
    const part = values.subarray(block * BLOCK, (block + 1) * BLOCK);
    const scale = part.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)) / -8;
    for (const [at, value] of part.entries())
      packed[(block * BLOCK + at) >> 1] |= Math.min(15, (value / scale + 8.5) | 0) << ((at & 1) * 4);
    return scale;
  });
  return [
    tensor(TYPE.uint8, [N, K / BLOCK, BLOCK / 2], packed),
    tensor(TYPE.float32, [N, K / BLOCK], scales),
  ];
}

/** A q4 graph like the hub's exports. With `floatHead`, the output layer is the table transposed, as in its Qwen3. */
export async function tinyGraph({ opset, floatHead } = {}) {
  const architecture = readArchitecture(TINY_CONFIG);
  const { rotary, positions, headWidth } = architecture;
  const graph = llamaGraph(architecture, (builder) => {
    const floats = ({ shape, values }) => builder.constant(tensor(TYPE.float32, shape, values));
    const waves = (wave) => ({
      shape: [positions, headWidth / 2],
      values: rotaryTable(rotary, positions, headWidth / 2, wave),
    });
    const embedding = randomWeights("model.embed_tokens.weight");
    const table = floats(embedding);
    return {
      embed: () => builder.op("Gather", [table, "input_ids"]),
      floats: (name) =>
        floats(name.startsWith("rotary.") ? waves(name.slice(-3)) : randomWeights(`${name}.weight`)),
      product(input, name) {
        const isHead = name === "lm_head";
        if (isHead && floatHead)
          return builder.op("MatMul", [input, builder.op("Transpose", [table], { perm: [1, 0] })]);
        const weights = isHead ? embedding : randomWeights(`${name}.weight`);
        const [N, K] = weights.shape;
        return builder.op(`${CONTRIB}.MatMulNBits`, [input, ...toFourBits(weights)], {
          K,
          N,
          bits: 4,
          block_size: BLOCK,
        });
      },
    };
  });
  if (opset) graph.header[1] = field(MODEL.opset, [field(OPSET.domain, ""), field(OPSET.version, opset)]);
  return graph;
}

/** A real model with random weights and a token for each byte. It loads at once, and writes nonsense. */
export async function tinyModelFiles(graph) {
  const json = (value) => new Blob([JSON.stringify(value)]);
  return new Map([
    ["config.json", json(TINY_CONFIG)],
    ["tokenizer.json", json(TOKENIZER)],
    ["tokenizer_config.json", json(TOKENIZER_CONFIG)],
    ["onnx/model_q4.onnx", new Blob([(await writeGraph(graph ?? (await tinyGraph()), Infinity)).graph])],
  ]);
}

export const writeTinyModel = async (folder) => writeFiles(folder, await tinyModelFiles());

export async function writeFiles(folder, files) {
  for (const [path, file] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), file.stream());
  }
}
