import { fileURLToPath } from "node:url";
import { PAGE_MODEL } from "../../src/models/catalogue";
import { findModel, prepareModel } from "../../src/providers/node/runnable-folder";
import { originalsFolder } from "../../src/providers/node/write-model";

const cacheDir = fileURLToPath(new URL("../../.cache/models", import.meta.url));

/** Returns the folder of the original files that `model` is built on. */
export const ensureOriginals = (model = PAGE_MODEL) => originalsFolder(model, { cacheDir });

/** Returns the folder of a converted model, for the demo, the tests and the benchmark. `model` may be an adapter's folder. */
export async function ensureModel(model = PAGE_MODEL): Promise<string> {
  const found = await findModel(model, { cacheDir });
  if (found) return found;
  console.error(`Converting ${model}. The first time, this downloads its weights.`);
  // Several adapters share the base, and each changes from time to time, so the originals are worth keeping here.
  await ensureOriginals(model);
  return prepareModel(model, { cacheDir });
}
