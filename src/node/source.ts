import { downloadFileToCacheDir, getHFHubCachePath, getRepoFolderName } from "@huggingface/hub";
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { describeModel } from "../models/catalogue";
import { hubRemote } from "../store/hub";
import { totalBytes } from "../store/manifest";
import { DTYPE, missingFiles } from "./folder";

/** Where a model's files come from. */
export interface Source {
  /** The folder that holds them all, or nothing if they have yet to be downloaded. */
  find(): Promise<string | undefined>;
  download?(onProgress: (progress: number) => void, signal: AbortSignal): Promise<void>;
}

const HUB_ID = /^\w[\w.-]*\/[\w.-]+$/;

/** `models/mine` could be either, so a folder that exists wins. */
export const sourceOf = (model: string, cacheDir = getHFHubCachePath()): Source =>
  HUB_ID.test(model) && !existsSync(model) ? hubSource(model, cacheDir) : folderSource(resolve(model));

const folderSource = (folder: string): Source => ({
  async find() {
    if (!existsSync(folder))
      throw new Error(`There is no folder ${folder}. A hub id has the form owner/name.`);
    const missing = await missingFiles(folder);
    if (missing.length > 0) throw new Error(`The model in ${folder} has no ${missing.join(", ")}.`);
    return folder;
  },
});

/** The hub's client takes no signal and reports no progress, but it does take a `fetch`. */
const watchedFetch =
  (signal: AbortSignal, onBytes: (count: number) => void): typeof fetch =>
  async (url, init) => {
    const response = await fetch(url, { ...init, signal });
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, output) {
        onBytes(bytes.length);
        output.enqueue(bytes);
      },
    });
    return response.ok ? new Response(response.body?.pipeThrough(counter), response) : response;
  };

function hubSource(id: string, cacheDir: string): Source {
  const { pin } = describeModel(id);
  const snapshots = join(cacheDir, getRepoFolderName({ type: "model", name: id }), "snapshots");

  return {
    async find() {
      const commits = pin ? [pin] : existsSync(snapshots) ? await readdir(snapshots) : [];
      for (const folder of commits.map((commit) => join(snapshots, commit))) {
        if ((await missingFiles(folder)).length === 0) return folder;
      }
      return undefined;
    },

    async download(onProgress, signal) {
      const { commit, files } = await hubRemote(id, DTYPE, pin).list(signal);
      const total = totalBytes(files);
      // The listing puts optional files first, so a snapshot that has the required ones is whole.
      for (const [at, { path, size = 0 }] of files.entries()) {
        const before = totalBytes(files.slice(0, at));
        let received = 0;
        const fetch = watchedFetch(signal, (count) =>
          onProgress((before + Math.min((received += count), size)) / total),
        );
        await downloadFileToCacheDir({ repo: id, path, revision: commit, cacheDir, fetch });
      }
    },
  };
}
