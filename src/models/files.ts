import { WordedError } from "../shared/wording";
import { isDeviceFault } from "./device-fault";

export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const CHAT_TEMPLATE = "chat_template.jinja";

/** A model's files, by their path in its folder. */
export type ModelFiles = ReadonlyMap<string, Blob>;

/** The model's files are at fault and not the device, so no other device would do better. */
export class ModelError extends WordedError {
  constructor(detail: string, options?: ErrorOptions) {
    super({ code: "model.unusable", values: { detail } }, options);
  }
}

export function requireFile(files: ModelFiles, path: string): Blob {
  const file = files.get(path);
  if (!file) throw new ModelError(`it has no ${path}.`);
  return file;
}

export async function readJson<T>(files: ModelFiles, path: string): Promise<T> {
  const text = await requireFile(files, path).text();
  try {
    return JSON.parse(text) as T;
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    throw new ModelError(`its ${path} is not valid JSON.`, { cause });
  }
}

/** Whether a parsed config is one that the conversion wrote. */
export const isConverted = (config: unknown) =>
  (config as { local_agent?: { dtype?: unknown } } | null)?.local_agent?.dtype === "q8";

/** Whether a parsed config is that of the page model, or of one tuned from it. */
export const isPageModel = (config: unknown) =>
  (config as { local_agent?: { format?: unknown } } | null)?.local_agent?.format === "page";

/** The text of the template's own file, if there is one, or else the template in the parsed tokenizer config. */
export function requireChatTemplate(tokenizerConfig: unknown, ownFile?: string): unknown {
  const template = ownFile ?? (tokenizerConfig as { chat_template?: unknown } | null)?.chat_template;
  if (!template) throw new ModelError("it has no chat template, so it cannot hold a conversation.");
  return template;
}

/** Runs `read`, and turns any failure that is not the device's into a `ModelError` about the model's `what`. */
export async function blamingFiles<T>(what: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (isDeviceFault(cause) || cause instanceof ModelError) throw cause;
    throw new ModelError(`its ${what} cannot be read. ${(cause as Error).message}`, { cause });
  }
}
