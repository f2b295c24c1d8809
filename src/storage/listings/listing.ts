import type { Dtype } from "../../types/diagnostic";
import { HttpError } from "../http";
import { type ListedFile, type RemoteFiles, ORIGINALS } from "../manifest";
import { isMissing } from "../missing-file-error";
import { contentsOf, type Folder, NOT_A_MODEL } from "../../models/required-files";

/** A folder on a server. */
export interface RemoteFolder extends Folder {
  readonly commit?: string;
  /** Rejects, naming the file, if there is none. */
  describe(path: string): Promise<ListedFile>;
}

export const describeAll = (folder: RemoteFolder, paths: readonly string[]) =>
  Promise.all(paths.map((path) => folder.describe(path)));

/** Lists the model in a folder. An adapter's listing names its base, and leaves that base's files out. */
export async function listModel(folder: RemoteFolder, dtype: Dtype): Promise<RemoteFiles> {
  const { form, paths, config, adapterConfig, base } = await contentsOf(folder, dtype);
  const files = await describeAll(folder, paths).catch((error: unknown) => {
    if (form !== "unknown" || !isMissing(error)) throw error;
    const detail = (error as Error).message + NOT_A_MODEL;
    throw new HttpError({ code: "model.unusable", values: { detail } }, 404);
  });
  const variant = form === "safetensors" || form === "adapter" ? ORIGINALS : form;
  return { variant, commit: folder.commit, folder, files, config, adapterConfig, base };
}
