import { CHUNK_BYTES, type FileWriter, openWriter, readFile } from "./chunks";
import {
  changed,
  ChangedError,
  ConnectionError,
  connectionLost,
  request,
  validatorOf,
  wrongFile,
} from "./http";
import type { Key, ListedFile, RemoteFile, StoredFile } from "./manifest";
import { type OnRetry, retrying } from "./retry";
import { unlessStalled } from "./stall";

/** A browser reads ahead of a slow disk, so only a bounded request bounds memory and what a cut can waste. */
const WINDOW_BYTES = 16 * 2 ** 20;

/** The first bytes of what a misconfigured server sends in place of a file. */
const WRONG_CONTENTS: [RegExp, string][] = [
  [/^\s*<(!doctype|html)/i, "a web page"],
  [/^\s*<(\?xml|Error>)/, "a server's message in XML"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer"],
  // eslint-disable-next-line no-control-regex -- the first bytes of gzip, read as UTF-8
  [/^\x1f\ufffd\x08/, "gzip data without a Content-Encoding"],
];

/** Parts of a file can be joined only if a change between them would show. */
const canResume = (file: RemoteFile): file is RemoteFile & { size: number } =>
  file.size !== undefined && (file.sha256 ?? file.validator) !== undefined;

/** A file of unknown size may be served only compressed, which a Range would rule out. */
function rangeHeader(file: RemoteFile, stored: number): Record<string, string> {
  if (canResume(file)) return { Range: `bytes=${stored}-${Math.min(stored + WINDOW_BYTES, file.size) - 1}` };
  return file.size === undefined ? {} : { Range: "bytes=0-" };
}

/** A cross-origin server may hide these headers; the length and the hash are checked either way. */
function checkHeaders({ headers }: Response, file: RemoteFile, start: number, url: string) {
  const [, first = start, size = file.size] =
    /(\d+)-\d+\/(\d+)/.exec(headers.get("Content-Range") ?? "") ?? [];
  if (Number(first) !== start) throw new ConnectionError(wrongFile(url, "the server sent another range"));
  const resized = file.size !== undefined && Number(size) !== file.size;
  const replaced =
    file.validator !== undefined && (validatorOf(headers) ?? file.validator) !== file.validator;
  if (resized || replaced) throw changed(url);
}

async function store(
  body: Response["body"],
  writer: FileWriter,
  limit: number,
  url: string,
  alive: () => void,
) {
  const reader = body?.getReader();
  let pieces: Uint8Array<ArrayBuffer>[] = [];
  let received = writer.stored();
  const keepWhatArrived = async (cause: unknown) => {
    await writer.append(pieces);
    return connectionLost(url)(cause);
  };
  for (;;) {
    const piece = (await reader?.read().catch(keepWhatArrived))?.value;
    if (!piece) return writer.append(pieces);
    alive();
    received += piece.length;
    if (received > limit) throw new ChangedError(wrongFile(url, "it is longer than its listed size"));
    pieces.push(piece);
    if (received - writer.stored() < CHUNK_BYTES) continue;
    await writer.append(pieces);
    pieces = [];
  }
}

/** Fetches and stores the next range of a file, or all of it where it cannot be resumed. */
const fetchWindow = (file: ListedFile, writer: FileWriter, cancel: AbortSignal, onRetry?: OnRetry) =>
  unlessStalled(cancel, async (signal, alive) => {
    const { url, fetchOptions } = file;
    const headers = { ...fetchOptions?.headers, ...rangeHeader(file, writer.stored()) };
    const response = await request(url, { ...fetchOptions, headers, signal });
    onRetry?.(false);
    // A server that ignores Range answers 200, from the first byte.
    const isPart = response.status === 206 && canResume(file);
    const start = isPart ? writer.stored() : 0;
    checkHeaders(response, file, start, url);
    if (start < writer.stored()) await writer.restart();
    await store(response.body, writer, file.size ?? Infinity, url, alive);
    const expected = isPart ? start + 1 : (file.size ?? 0);
    if (writer.stored() < expected)
      throw new ConnectionError(wrongFile(url, "it ended before its last byte"));
  });

async function checkContent(key: Key, file: RemoteFile, digest: string, url: string) {
  const start = await (await readFile(key, file.path)).slice(0, 256).text();
  const wrong = WRONG_CONTENTS.find(([pattern]) => pattern.test(start));
  if (wrong) throw new ChangedError(wrongFile(url, `it is ${wrong[1]}`));
  if (file.sha256 && file.sha256 !== digest)
    throw new ChangedError(wrongFile(url, "it does not match its SHA-256"));
}

/** Downloads what is left of one file of a manifest, and checks it. */
export async function downloadFile(
  key: Key,
  file: StoredFile,
  { url, fetchOptions, text }: ListedFile,
  signal: AbortSignal,
  onRetry?: OnRetry,
): Promise<void> {
  const writer = await openWriter(key, file, signal);
  if (text !== undefined && writer.stored() === 0) await writer.append([new TextEncoder().encode(text)]);
  const attempt = () => fetchWindow({ ...file, url, fetchOptions }, writer, signal, onRetry);
  const next = () => retrying(attempt, signal, { reached: writer.stored, onRetry });
  if (file.size === undefined) await next();
  else while (writer.stored() < file.size) await next();
  const digest = writer.digest();
  await checkContent(key, file, digest, url);
  await writer.finish(digest);
}
