import type { Dtype } from "../../types/diagnostic";
import { ConnectionError, request, requestJson, validatorOf } from "../http";
import { listModel, type RemoteFolder } from "./listing";
import type { ListedFile, Remote } from "../manifest";
import { isMissing } from "../missing-file-error";

const isEncoded = (headers: Headers) => (headers.get("Content-Encoding") ?? "identity") !== "identity";

function sizeOf(headers: Headers): number | undefined {
  const size = headers.get("Content-Range")?.split("/")[1] ?? headers.get("Content-Length");
  return (!isEncoded(headers) && Number(size)) || undefined;
}

async function headersOf(url: string, signal: AbortSignal): Promise<Headers> {
  const head = (headers = {}) => request(url, { method: "HEAD", headers, signal });
  try {
    // With a Range, a browser asks for no compression. It is short because some servers read it even for a HEAD.
    const { status, headers } = await head({ Range: "bytes=0-1" });
    const totalIsHidden = status === 206 && !headers.has("Content-Range");
    return totalIsHidden ? (await head({ Range: "bytes=0-" })).headers : headers;
  } catch (error) {
    // Chromium fails a ranged request that is compressed anyway, as from a store of gzipped objects.
    const plain = error instanceof ConnectionError && (await head());
    if (plain && isEncoded(plain.headers)) return plain.headers;
    throw error;
  }
}

function ifMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

function openFolder(folder: string, signal: AbortSignal): RemoteFolder {
  const urlOf = (path: string) => new URL(path, folder).href;
  const asked = new Map<string, Promise<Headers>>();

  async function describe(path: string): Promise<ListedFile> {
    const url = urlOf(path);
    const asking = asked.get(path) ?? headersOf(url, signal);
    asked.set(path, asking);
    const headers = await asking;
    return { path, url, size: sizeOf(headers), validator: validatorOf(headers) };
  }

  return {
    describe,
    has: (path) => describe(path).catch(ifMissing).then(Boolean),
    json: (path) => requestJson(urlOf(path), signal).then(({ json }) => json, ifMissing),
  };
}

/** A model's folder on any web server. `folder` is an absolute URL that ends in a slash. */
export const folderRemote = (folder: string, dtype: Dtype): Remote => ({
  key: [folder, dtype],
  list: (signal) => listModel(openFolder(folder, signal), dtype),
});
