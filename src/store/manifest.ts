/** Names a set of files: where it came from (a hub id or a folder's URL), and which form of it this is. */
export type Key = [source: string, variant: string];

/** The `source` under which ONNX Runtime's binaries are kept. It can be neither a hub id nor a URL. */
export const RUNTIME = "runtime";

/** What a server says of a file before it is fetched. */
export interface RemoteFile {
  readonly path: string;
  /** Absent when the server compresses the file or does not count it. */
  readonly size?: number;
  readonly sha256?: string;
  /** The ETag, or else Last-Modified. */
  readonly validator?: string;
}

export interface Listing {
  readonly commit?: string;
  readonly files: readonly RemoteFile[];
}

/** A place that files are downloaded from. */
export interface Remote {
  readonly key: Key;
  /** `commit` is that of a download already begun. */
  list(signal: AbortSignal, commit?: string): Promise<Listing>;
  url(path: string, commit?: string): string;
}

export interface StoredFile extends RemoteFile {
  /** How many bytes its chunks hold. */
  readonly stored: number;
  /** The SHA-256 of those bytes, set once the file is complete. */
  readonly digest?: string;
}

export interface Manifest extends Listing {
  readonly source: string;
  readonly variant: string;
  readonly files: readonly StoredFile[];
  /** Set once every file is complete and checked. */
  readonly whole: boolean;
}

const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);

export const totalBytes = (files: readonly (RemoteFile & { stored?: number })[]) =>
  sum(files.map((file) => file.size ?? file.stored ?? 0));

export const storedBytes = (files: readonly StoredFile[]) => sum(files.map((file) => file.stored));

export const bytesLeft = (files: readonly StoredFile[]) => totalBytes(files) - storedBytes(files);

export const megabytes = (bytes: number) => `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;
