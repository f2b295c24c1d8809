import { PINNED_FILES } from "../../models/catalogue";
import type { Dtype } from "../../types/diagnostic";
import { HttpError, type FetchOptions, notFound, requestJson } from "../http";
import { listModel, type RemoteFolder } from "./listing";
import type { Remote, RemoteFile } from "../manifest";
import { isMissing } from "../missing-file-error";

export interface Hub {
  readonly endpoint: string;
  readonly fetchOptions?: FetchOptions;
}

/** The hub answers 404 to some referrers, such as any page on workers.dev, and has no need to know the site. */
export const PUBLIC_HUB: Hub = {
  endpoint: "https://huggingface.co",
  fetchOptions: { referrerPolicy: "no-referrer" },
};

/** The hub lists 1,000 entries a page. */
const MAX_PAGES = 20;

interface TreeEntry {
  readonly path: string;
  readonly size: number;
  readonly lfs?: { readonly oid: string };
}

const nextPage = (headers: Headers) => /<([^>]+)>;\s*rel="next"/.exec(headers.get("Link") ?? "")?.[1];

async function readRevision(
  id: string,
  revision: string,
  signal: AbortSignal,
  { endpoint, fetchOptions }: Hub,
) {
  const api = `${endpoint}/api/models/${id}`;
  const lookUp = () => requestJson(`${api}/revision/${encodeURIComponent(revision)}`, signal, fetchOptions);
  const commit = /^[\da-f]{40}$/.test(revision) ? revision : ((await lookUp()).json as { sha: string }).sha;
  const tree = new Map<string, RemoteFile>();
  let page: string | undefined = `${api}/tree/${commit}?recursive=true`;
  for (let read = 0; page; read++) {
    if (read === MAX_PAGES) throw new Error(`${id} has too many files to list.`);
    const { json, headers } = await requestJson(page, signal, fetchOptions);
    for (const { path, size, lfs } of json as TreeEntry[]) tree.set(path, { path, size, sha256: lfs?.oid });
    page = nextPage(headers);
  }
  return { commit, tree };
}

/** A commit goes when a repository's history is squashed. The latest replaces a pinned one if it has the same weights. */
async function findRevision(id: string, revision: string, signal: AbortSignal, hub: Hub) {
  try {
    return await readRevision(id, revision, signal, hub);
  } catch (error) {
    if (!(error instanceof HttpError) || !isMissing(error)) throw error;
    if (error.status !== 404) throw new HttpError({ code: "download.no-model", values: { model: id } }, 404);
    const pinned = PINNED_FILES.get(revision);
    const latest = pinned && (await readRevision(id, "main", signal, hub));
    const isUnchanged = ({ path, size, sha256 }: RemoteFile) => {
      const file = latest?.tree.get(path);
      return file !== undefined && file.size === size && (!sha256 || file.sha256 === sha256);
    };
    if (latest && pinned.every(isUnchanged)) return latest;
    throw error;
  }
}

/** A repository at `revision`: a commit, a branch or a tag. */
export async function openHub(
  id: string,
  revision = "main",
  signal: AbortSignal,
  hub = PUBLIC_HUB,
): Promise<RemoteFolder> {
  const { endpoint, fetchOptions } = hub;
  const { commit, tree } = await findRevision(id, revision, signal, hub);
  // The address that this redirects to is signed and expires, so every request starts here.
  const urlOf = (path: string) => `${endpoint}/${id}/resolve/${commit}/${path}`;
  // Anyone may list a gated model, but not read it.
  const gated = (error: unknown) => {
    if (!(error instanceof HttpError) || ![401, 403].includes(error.status)) throw error;
    throw new HttpError({ code: "download.gated", values: { model: id } }, error.status);
  };

  return {
    commit,
    has: (path) => tree.has(path),
    json: async (path) =>
      tree.has(path) ? (await requestJson(urlOf(path), signal, fetchOptions).catch(gated)).json : undefined,
    describe(path) {
      const file = tree.get(path);
      return file
        ? Promise.resolve({ ...file, url: urlOf(path), fetchOptions })
        : Promise.reject(notFound(`${id}/${path}`));
    },
  };
}

/** A model on the Hugging Face hub, at `pin`, or else at the latest commit when its download begins. */
export const hubRemote = (id: string, dtype: Dtype, pin?: string): Remote => ({
  key: [id, dtype],
  list: async (signal, begun) => listModel(await openHub(id, begun?.commit ?? pin, signal), dtype),
});
