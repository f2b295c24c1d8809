import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson, requireFile, type ModelFiles } from "../src/models/files";
import { DataFiles } from "../src/models/data-files";
import { inspectFolder, openFiles } from "../src/providers/node/folder";
import { writeModelFile } from "../src/providers/node/output-folder";
import { Builder, nodesOf, producers, prune } from "../src/onnx/builder";
import { integerAttribute, tensor, TYPE, type Graph } from "../src/onnx/onnx";
import { readGraph } from "../src/onnx/read";
import { fromEightBits, ZERO_POINT } from "../src/onnx/requantize";
import { bytesOf } from "../src/onnx/protobuf";
import { writeGraph } from "../src/onnx/write";
import type { PeerDtype } from "./peer-runner";

const FOLDER = ".cache/bench/peer-model";
const GRAPHS = { q8: "model_quantized.onnx", q4: "model_q4.onnx" };

/** Writes a converted model's products as ONNX Runtime's `quantize_dynamic` does, which the runtime fuses. */
export async function dynamicProducts(graph: Graph): Promise<void> {
  const builder = new Builder(graph, "peer");
  const producerOf = producers(graph);
  const quantized = new Map<string, string[]>();
  const read = (name: string) => bytesOf(graph.tensors.get(name)!.data!);

  for (const product of nodesOf(graph, "MatMulNBits")) {
    const [input = "", weights = "", blockScales = ""] = product.inputs;
    const [inputs = 0, outputs = 0] = ["K", "N"].map((name) => integerAttribute(product, name));
    const rowScales = new Float32Array((await read(producerOf.get(blockScales)!.inputs[0]!)).buffer);
    const { values, scales } = fromEightBits(await read(weights), rowScales, {
      inputs,
      outputs,
      panel: outputs,
    });

    if (!quantized.has(input)) {
      quantized.set(input, [builder.freshName(), builder.freshName(), builder.freshName()]);
      builder.into(quantized.get(input)!, "DynamicQuantizeLinear", [input]);
    }
    const [rows = "", scale = "", zero = ""] = quantized.get(input)!;
    const zeros = tensor(TYPE.int8, [outputs], new Int8Array(outputs));
    const sums = builder.op("MatMulInteger", [
      rows,
      tensor(
        TYPE.int8,
        [inputs, outputs],
        values.map((byte) => byte - ZERO_POINT),
      ),
      zero,
      zeros,
    ]);
    const bothScales = builder.op("Mul", [scale, tensor(TYPE.float32, [outputs], scales)]);
    builder.remove(product);
    builder.into(product.outputs, "Mul", [builder.op("Cast", [sums], { to: TYPE.float32 }), bothScales]);
  }
  prune(graph);
}

/** Shape inference needs to see small tensors. */
const LARGEST_INLINE = 1024;

async function peerFiles(files: ModelFiles): Promise<(readonly [string, Blob])[]> {
  const graph = await readGraph(requireFile(files, "onnx/model_q8.onnx"), (name) =>
    requireFile(files, `onnx/${name}`),
  );
  await dynamicProducts(graph);
  const data = new DataFiles(GRAPHS.q8);
  for (const [name, { type, dims, data: values }] of graph.tensors) {
    const bytes = await bytesOf(values!);
    if (bytes.length > LARGEST_INLINE) data.add(name, type, dims, bytes);
  }
  graph.tensors = new Map([...graph.tensors, ...data.tensors]);

  const amended = async (path: string, changes: object) =>
    [path, new Blob([JSON.stringify({ ...(await readJson<object>(files, path)), ...changes })])] as const;
  // The peer's tokenizer looks for the template in its config only.
  const chat_template = await files.get("chat_template.jinja")?.text();
  return [
    ...[...files].filter(([path]) => /^(tokenizer|generation_config)\.json$/.test(path)),
    data.close(),
    [`onnx/${GRAPHS.q8}`, new Blob([await bytesOf((await writeGraph(graph)).graph)])],
    await amended("tokenizer_config.json", chat_template ? { chat_template } : {}),
    await amended("config.json", { "transformers.js_config": { use_external_data_format: true } }),
  ];
}

/** The folder that the peer loads, and the dtypes in it. For a converted model, it has the same weights as ours. */
export async function peerModel(model: string): Promise<{ folder: string; dtypes: PeerDtype[] }> {
  const { form, files } = await inspectFolder(model);
  if (form !== "q8") {
    const dtypes = (["q8", "q4"] as const).filter((dtype) => existsSync(join(model, "onnx", GRAPHS[dtype])));
    return { folder: model, dtypes };
  }
  const { signal } = new AbortController();
  for (const [path, content] of await peerFiles(await openFiles(files)))
    await writeModelFile(FOLDER, path, content, signal);
  return { folder: FOLDER, dtypes: ["q8"] };
}
