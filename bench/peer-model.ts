import { readArchitecture, type Architecture } from "../src/models/architecture";
import { readJson, requireFile, type ModelFiles } from "../src/models/files";
import { rotaryTable } from "../src/models/rotary";
import { openSafetensors } from "../src/models/safetensors";
import { TYPE, type Tensor } from "../src/onnx/onnx";
import { writeGraph } from "../src/onnx/write";
import { peerGraph } from "./peer-graph";

const GRAPH = "model_quantized.onnx";

/** Adds `scale * b @ a` to the rows of `values`. */
function addLora(values: Float32Array, columns: number, a: Float32Array, b: Float32Array, scale: number) {
  const rank = a.length / columns;
  for (let at = 0; at < b.length; at++) {
    const [factor, to, from] = [scale * b[at]!, Math.floor(at / rank) * columns, (at % rank) * columns];
    for (let column = 0; column < columns; column++) values[to + column]! += factor * a[from + column]!;
  }
}

/** Eight bits, with a scale for each row. `MatMulInteger` takes the transpose. */
function round(values: Float32Array, rows: number, columns: number) {
  const [bytes, transposed] = [new Int8Array(values.length), new Int8Array(values.length)];
  const scales = new Float32Array(rows).map((_, row) => {
    const start = row * columns;
    let peak = 1e-20;
    for (let at = start; at < start + columns; at++) peak = Math.max(peak, Math.abs(values[at]!));
    for (let at = 0; at < columns; at++)
      transposed[at * rows + row] = bytes[start + at] = Math.round((127 * values[start + at]!) / peak);
    return peak / 127;
  });
  return { bytes, transposed, scales };
}

/** The checkpoint with the adapter merged in, as one data file. Granite's multipliers go into the scales. */
async function peerWeights(files: ModelFiles, { multipliers, rotary, positions, headWidth }: Architecture) {
  const open = (path: string) => openSafetensors(path, requireFile(files, path));
  const [checkpoint, adapter] = [await open("model.safetensors"), await open("adapter_model.safetensors")];
  const { r, lora_alpha } = await readJson<{ r: number; lora_alpha: number }>(files, "adapter_config.json");
  const { query, residual, logits } = multipliers;
  const factors = { q_proj: query, o_proj: residual, output_linear: residual, embed_tokens: logits };

  const tensors = new Map<string, Tensor>();
  const parts: (Int8Array<ArrayBuffer> | Float32Array<ArrayBuffer>)[] = [];
  let offset = 0;
  function add(name: string, dims: readonly number[], values: Int8Array | Float32Array) {
    const external = { location: `${GRAPH}_data`, offset, length: values.byteLength };
    tensors.set(name, { type: values instanceof Int8Array ? TYPE.int8 : TYPE.float32, dims, external });
    parts.push(values as (typeof parts)[number]);
    offset += values.byteLength;
  }

  for (const wave of ["cos", "sin"] as const)
    add(wave, [positions, headWidth / 2], rotaryTable(rotary, positions, headWidth / 2, wave));
  for (const [key, stored] of checkpoint) {
    const [name, values, [rows = 0, columns]] = [
      key.replace(/\.weight$/, ""),
      await stored.read(),
      stored.shape,
    ];
    if (!columns) {
      add(name, [rows], values);
      continue;
    }
    const [a, b] = ["A", "B"].map((half) => adapter.get(`base_model.model.${name}.lora_${half}.weight`));
    if (a && b) addLora(values, columns, await a.read(), await b.read(), lora_alpha / r);
    const { bytes, transposed, scales } = round(values, rows, columns);
    const factor = (factors as Record<string, number>)[name.split(".").at(-1)!] ?? 1;
    const matrix = name === "model.embed_tokens" ? "lm_head" : name;
    if (matrix === "lm_head") add("embedding", [rows, columns], bytes);
    add(matrix, [columns, rows], transposed);
    add(
      `${matrix}.scales`,
      [rows],
      scales.map((scale) => scale * factor),
    );
  }
  return { tensors, data: new Blob(parts) };
}

/** The files that the peer loads, from Granite's original files and an adapter's. The config comes last. */
export async function peerFiles(files: ModelFiles): Promise<Map<string, Blob>> {
  const architecture = readArchitecture(await readJson(files, "config.json"));
  const { tensors, data } = await peerWeights(files, architecture);
  const { graph } = await writeGraph(peerGraph(architecture, tensors), Infinity);
  const amended = async (path: string, changes: object) =>
    [path, new Blob([JSON.stringify({ ...(await readJson<object>(files, path)), ...changes })])] as const;
  return new Map([
    ...[...files].filter(([path]) => /^(tokenizer|generation_config)\.json$/.test(path)),
    [`onnx/${GRAPH}_data`, data],
    [`onnx/${GRAPH}`, new Blob([graph as Uint8Array<ArrayBuffer>])],
    // The peer's tokenizer looks for the template in its config only.
    await amended("tokenizer_config.json", { chat_template: await files.get("chat_template.jinja")?.text() }),
    await amended("config.json", {
      // For `granitemoehybrid`, transformers.js would set up the state of mamba layers.
      ...{ model_type: "granite", architectures: undefined, head_dim: architecture.headWidth },
      "transformers.js_config": { use_external_data_format: true },
    }),
  ]);
}
