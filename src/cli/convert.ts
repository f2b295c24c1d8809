import { parseArgs } from "node:util";
import { PAGE_MODEL } from "../models/catalogue";
import { convertToFolder } from "../providers/node/write-model";
import { EXIT, tellProgress, type Subcommand } from "./command";

const USAGE = `Usage: local-agent convert MODEL FOLDER

Writes a model into FOLDER, ready for a site to host. Safetensors are converted to 8-bit weights, with
any adapter merged in. An ONNX export is copied.

MODEL is ${PAGE_MODEL}, a hub id, or a folder with safetensors, an adapter or an export.`;

export const convert: Subcommand = async (args, environment) => {
  const options = { help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) {
    environment.print(USAGE);
    return EXIT.done;
  }
  const [model, folder, extra] = positionals;
  if (!model || !folder || extra !== undefined) throw new Error(USAGE);
  environment.tell(`Converting ${model}`);
  await convertToFolder(model, folder, { onProgress: tellProgress(environment) });
  environment.print(`Wrote ${folder}. Serve it, and give its URL as the model.`);
  return EXIT.done;
};
