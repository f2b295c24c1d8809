import type { Dtype } from "../types/diagnostic";
import { HttpError, isMissing, requestJson } from "./http";
import { listModel, type RemoteFolder } from "./listing";
import type { Remote, RemoteFile } from "./manifest";

const HUB = "https://huggingface.co";

/** The hub lists 1,000 entries a page. */
const MAX_PAGES = 20;

interface TreeEntry {
  readonly path: string;
  readonly size: number;
  readonly lfs?: { readonly oid: string };
}

const nextPage = (headers: Headers) => /<([^>]+)>;\s*rel="next"/.exec(headers.get("Link") ?? "")?.[1];

async function commitOf(id: string, revision: string, signal: AbortSignal): Promise<string> {
  if (/^[\da-f]{40}$/.test(revision)) return revision;
  const { json } = await requestJson(
    `${HUB}/api/models/${id}/revision/${encodeURIComponent(revision)}`,
    signal,
  );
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

/** A repository at `revision`: a commit, a branch or a tag. */
export async function openHub(id: string, revision = "main", signal: AbortSignal): Promise<RemoteFolder> {
  const unknownModel = (error: unknown) => {
    if (!isMissing(error)) throw error;
    throw new HttpError(`The hub has no public model ${id}: ${(error as Error).message}`, 404);
  };
  const commit = await commitOf(id, revision, signal).catch(unknownModel);
  const tree = await listTree(id, commit, signal).catch(unknownModel);
  // The address that this redirects to is signed and expires, so every request starts here.
  const urlOf = (path: string) => `${HUB}/${id}/resolve/${commit}/${path}`;

  return {
    commit,
    has: (path) => tree.has(path),
    json: async (path) => (tree.has(path) ? (await requestJson(urlOf(path), signal)).json : undefined),
    describe(path) {
      const file = tree.get(path);
      return file
        ? Promise.resolve({ ...file, url: urlOf(path) })
        : Promise.reject(new HttpError(`${id} has no file ${path}.`, 404));
    },
  };
}

/** A model on the Hugging Face hub, at `pin`, or else at the latest commit when its download begins. */
export const hubRemote = (id: string, dtype: Dtype, pin?: string): Remote => ({
  key: [id, dtype],
  list: async (signal, begun) => listModel(await openHub(id, begun?.commit ?? pin, signal), dtype),
});
