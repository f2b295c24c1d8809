import type { Dtype } from "../types/diagnostic";
import { ConnectionError, isMissing, request, requestJson, validatorOf } from "./http";
import type { Remote, RemoteFile } from "./manifest";
import { CONFIG, OPTIONAL_FILES, requiredFiles } from "./model-files";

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

/** A model's folder on any web server. `folder` is an absolute URL that ends in a slash. */
export function folderRemote(folder: string, dtype: Dtype): Remote {
  const url = (path: string) => new URL(path, folder).href;

  const describe = async (path: string, signal: AbortSignal): Promise<RemoteFile> => {
    const headers = await headersOf(url(path), signal);
    return { path, size: sizeOf(headers), validator: validatorOf(headers) };
  };

  const describeIfPresent = (path: string, signal: AbortSignal) =>
    describe(path, signal).catch((error: unknown) => {
      if (isMissing(error)) return [];
      throw error;
    });

  return {
    key: [folder, dtype],
    url,
    async list(signal) {
      const required = requiredFiles((await requestJson(url(CONFIG), signal)).json, dtype);
      const files = await Promise.all([
        ...OPTIONAL_FILES.map((path) => describeIfPresent(path, signal)),
        ...required.map((path) => describe(path, signal)),
      ]);
      return { files: files.flat() };
    },
  };
}
