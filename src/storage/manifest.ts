import type { FetchOptions } from "./http";
import type { BaseModel, Folder } from "../models/required-files";

/** Names a set of files: where it came from (a hub id or a folder's URL), and which form of it this is. */
export type Key = [source: string, variant: string];

/** The `source` under which ONNX Runtime's binaries are kept. It can be neither a hub id nor a URL. */
export const RUNTIME = "runtime";

/** The `variant` of safetensors, with any adapter, that have yet to be converted. */
export const ORIGINALS = "originals";

/** The `variant` of a converted model, which serves every device. */
export const EIGHT_BITS = "q8";

/** What a server says of a file before it is fetched. */
export interface RemoteFile {
  readonly path: string;
  /** Absent when the server compresses the file or does not count it. */
  readonly size?: number;
  readonly sha256?: string;
  /** The ETag, or else Last-Modified. */
  readonly validator?: string;
}

export interface ListedFile extends RemoteFile {
  readonly url: string;
  readonly fetchOptions?: FetchOptions;
  /** The content of a file that is already in hand. */
  readonly text?: string;
}

interface Origin {
  readonly variant: string;
  readonly commit?: string;
  /** For an adapter, the hub model that the other files belong to. */
  readonly base?: BaseModel & { readonly commit?: string };
  /** For originals, about how large their conversion will be. */
  readonly convertedBytes?: number;
}

export interface RemoteFiles extends Origin {
  readonly files: readonly ListedFile[];
  /** The model's parsed config. */
  readonly config?: unknown;
  readonly adapterConfig?: unknown;
  /** Where the model's config and tokenizer lie. */
  readonly folder?: Folder;
}

/** A place that files are downloaded from. */
export interface Remote {
  /** What is asked for. The listing may give another variant that serves as well. */
  readonly key: Key;
  /** A download already `begun` stays on its commits. */
  list(signal: AbortSignal, begun?: Manifest): Promise<RemoteFiles>;
}

export interface StoredFile extends RemoteFile {
  /** How many bytes its chunks hold. */
  readonly stored: number;
  /** The SHA-256 of those bytes, set once the file is complete. */
  readonly digest?: string;
}

export interface Manifest extends Origin {
  readonly source: string;
  readonly files: readonly StoredFile[];
  /** Set once every file is complete and checked. */
  readonly whole: boolean;
  /** For files that are made on this device, how far their conversion has got, from 0 to 1. */
  readonly conversion?: number;
}

export const keyOf = ({ source, variant }: Manifest): Key => [source, variant];

export const canRun = (manifest?: Manifest) => !!manifest?.whole && manifest.variant !== ORIGINALS;

/** The manifest that answers a request for `key`: one that can run, or else the download that was begun. */
export function manifestFor(manifests: readonly Manifest[], [source, variant]: Key): Manifest | undefined {
  const own = manifests.filter(
    (each) => each.source === source && [variant, EIGHT_BITS, ORIGINALS].includes(each.variant),
  );
  // No server has the files of a conversion, so one that is unfinished or damaged cannot be resumed.
  return own.find(canRun) ?? own.find(({ conversion }) => conversion === undefined);
}

const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);

export const totalBytes = (files: readonly (RemoteFile & { stored?: number })[]) =>
  sum(files.map((file) => file.size ?? file.stored ?? 0));

export const storedBytes = (files: readonly StoredFile[]) => sum(files.map((file) => file.stored));

export const bytesLeft = (files: readonly StoredFile[]) => totalBytes(files) - storedBytes(files);

export const megabytes = (bytes: number) => Math.round(bytes / 1e6);
