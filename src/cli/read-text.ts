import { readFile } from "node:fs/promises";
import { messageOf } from "../shared/errors";

/** A UTF-8 file's text. An error names the file. */
export async function readText(file: string): Promise<string> {
  const bytes = await readFile(file).catch((cause: unknown) => {
    throw new Error(`${file} could not be read: ${messageOf(cause)}`, { cause });
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}
