import type { Dtype } from "../types/diagnostic";
import { isMissing, request, requestJson, validatorOf } from "./http";
import type { Remote, RemoteFile } from "./manifest";
import { CONFIG, OPTIONAL_FILES, requiredFiles } from "./model-files";

/** A model's folder on any web server. `folder` is an absolute URL that ends in a slash. */
export function folderRemote(folder: string, dtype: Dtype): Remote {
  const url = (path: string) => new URL(path, folder).href;

  async function describe(path: string, signal: AbortSignal): Promise<RemoteFile> {
    // With a Range, a browser asks for no compression, so the length is the file's own.
    const { headers } = await request(url(path), { method: "HEAD", headers: { Range: "bytes=0-" }, signal });
    const encoded = (headers.get("Content-Encoding") ?? "identity") !== "identity";
    const size = encoded ? 0 : Number(headers.get("Content-Length"));
    return { path, size: size || undefined, validator: validatorOf(headers) };
  }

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
