import { TransformersJSWorkerHandler } from "@browser-ai/transformers-js";
import {
  env,
  LogitsProcessor,
  LogitsProcessorList,
  PreTrainedModel,
  PreTrainedTokenizer,
} from "@huggingface/transformers";
import { writeMove } from "./move";

// Loopback stands in for the hub, so the peer stores and loads the files as it would there.
Object.assign(env, { remoteHost: location.origin, remotePathTemplate: "{model}/", allowLocalModels: false });
env.backends.onnx.wasm.wasmPaths = {
  mjs: `${location.origin}/runtime/ort-wasm-simd-threaded.mjs`,
  wasm: `${location.origin}/runtime/ort-wasm-simd-threaded.wasm`,
};
// Its cache of the runtime would import the script from a blob, where threads cannot start.
env.useWasmCache = false;

/** The model does all its work for each token, and then this one is picked. */
class Dictation extends LogitsProcessor {
  constructor(tokens) {
    super();
    this.tokens = tokens;
    this.times = [];
  }

  _call(_, logits) {
    this.times.push(performance.now());
    logits.data[this.tokens.shift()] = Infinity;
    return logits;
  }
}

let moves = [];
let tokenizer;

const { get_chat_template } = PreTrainedTokenizer.prototype;
PreTrainedTokenizer.prototype.get_chat_template = function (options) {
  tokenizer = this;
  return get_chat_template.call(this, options);
};

const { generate } = PreTrainedModel.prototype;
PreTrainedModel.prototype.generate = async function (options) {
  // The pass that the peer makes while loading is left alone.
  if (!options.streamer) return generate.call(this, options);
  const prompt = { tokens: options.input_ids.size, cached: options.past_key_values?.get_seq_length() ?? 0 };
  const tokens = tokenizer.encode(writeMove(tokenizer, moves.shift()), { add_special_tokens: false });
  const [dictation, logits_processor] = [new Dictation([...tokens]), new LogitsProcessorList()];
  logits_processor.push(dictation);
  const start = performance.now();
  const output = await generate.call(this, { ...options, logits_processor, max_new_tokens: tokens.length });
  const { times } = dictation;
  const tokenMs = (times.at(-1) - times[0]) / (times.length - 1);
  postMessage({ prompt: { ...prompt, readMs: times[0] - start, tokenMs } });
  return output;
};

const handler = new TransformersJSWorkerHandler();

self.onmessage = (event) => {
  if (event.data.type !== "benchmark") return handler.onmessage(event);
  moves = event.data.moves;
  env.backends.onnx.wasm.numThreads = event.data.threads;
};
