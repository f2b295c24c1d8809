import type { Dtype } from "../types/diagnostic";
import { HttpError, isMissing, requestJson } from "./http";
import type { Remote, RemoteFile } from "./manifest";
import { CONFIG, OPTIONAL_FILES, requiredFiles } from "./model-files";

const HUB = "https://huggingface.co";

/** The hub lists 1,000 entries a page. */
const MAX_PAGES = 20;

interface TreeEntry {
  readonly path: string;
  readonly size: number;
  readonly lfs?: { readonly oid: string };
}

const nextPage = (headers: Headers) => /<([^>]+)>;\s*rel="next"/.exec(headers.get("Link") ?? "")?.[1];

async function latestCommit(id: string, signal: AbortSignal): Promise<string> {
  const { json } = await requestJson(`${HUB}/api/models/${id}/revision/main`, signal);
  return (json as { sha: string }).sha;
}

async function listTree(id: string, commit: string, signal: AbortSignal) {
  const files = new Map<string, RemoteFile>();
  let page: string | undefined = `${HUB}/api/models/${id}/tree/${commit}?recursive=true`;
  for (let read = 0; page; read++) {
    if (read === MAX_PAGES) throw new Error(`${id} has too many files to list.`);
    const { json, headers } = await requestJson(page, signal);
    for (const { path, size, lfs } of json as TreeEntry[]) files.set(path, { path, size, sha256: lfs?.oid });
    page = nextPage(headers);
  }
  return files;
}

/** A model on the Hugging Face hub, at `pin`, or else at the latest commit when its download begins. */
export function hubRemote(id: string, dtype: Dtype, pin?: string): Remote {
  // The address that this redirects to is signed and expires, so every request starts here.
  const url = (path: string, commit = "main") => `${HUB}/${id}/resolve/${commit}/${path}`;

  const unknownModel = (error: unknown) => {
    if (!isMissing(error)) throw error;
    throw new HttpError(`The hub has no public model ${id}: ${(error as Error).message}`, 404);
  };

  return {
    key: [id, dtype],
    url,
    async list(signal, begun) {
      const commit = begun ?? pin ?? (await latestCommit(id, signal).catch(unknownModel));
      const tree = await listTree(id, commit, signal).catch(unknownModel);
      const config = await requestJson(url(CONFIG, commit), signal);
      const paths = [
        ...OPTIONAL_FILES.filter((path) => tree.has(path)),
        ...requiredFiles(config.json, dtype),
      ];
      const files = paths.map((path) => {
        const file = tree.get(path);
        if (!file) throw new HttpError(`${id} has no file ${path}.`, 404);
        return file;
      });
      return { commit, files };
    },
  };
}
