import { WordedError, type Sentence } from "../shared/wording";
import { MISSING } from "./missing-file-error";
import { unlessStalled } from "./stall";

/** The server could not be reached, went quiet or stopped early. */
export class ConnectionError extends WordedError {}

/** What arrived is not the file that was listed, so nothing fetched under that listing can be trusted. */
export class ChangedError extends WordedError {}

export class HttpError extends WordedError {
  constructor(
    sentence: Sentence,
    readonly status: number,
    readonly retryAfter: string | null = null,
  ) {
    super(sentence);
    // Object stores answer 403 for a file that does not exist, and the hub 401 for such a model.
    if ([401, 403, 404].includes(status)) this.name = MISSING;
  }
}

export const notFound = (url: string) => new HttpError({ code: "download.missing", values: { url } }, 404);

export const wrongFile = (url: string, detail: string): Sentence => ({
  code: "download.wrong-file",
  values: { url, detail },
});

export const changed = (url: string) => new ChangedError({ code: "download.changed", values: { url } });

export const connectionLost = (url: string) => (cause: unknown) => {
  throw new ConnectionError({ code: "download.connection", values: { url } }, { cause });
};

/** What every request to one server must carry. */
export interface FetchOptions {
  readonly headers?: Readonly<Record<string, string>>;
  readonly referrerPolicy?: ReferrerPolicy;
}

export async function request(url: string, init: RequestInit): Promise<Response> {
  // The HTTP cache would keep a second copy of the model on the visitor's disk.
  const response = await fetch(url, { cache: "no-store", ...init }).catch(connectionLost(url));
  const { ok, status, headers } = response;
  if (ok && !headers.get("Content-Type")?.startsWith("text/html")) return response;
  await response.body?.cancel().catch(connectionLost(url));
  // A single-page app's server answers every unknown path with its index page.
  if (ok) throw new HttpError(wrongFile(url, "the server sent a web page instead"), 404);
  const sentence: Sentence = { code: "download.http", values: { url, status } };
  // A CDN now and then refuses a signed address that is valid, and the next redirect signs another.
  const isSigned = response.redirected && init.method !== "HEAD" && new Headers(init.headers).has("Range");
  if (status === 403 && isSigned) throw new ConnectionError(sentence);
  throw new HttpError(sentence, status, headers.get("Retry-After"));
}

export const requestJson = (url: string, cancel: AbortSignal, fetchOptions?: FetchOptions) =>
  unlessStalled(cancel, async (signal) => {
    const response = await request(url, { ...fetchOptions, signal });
    const text = await response.text().catch(connectionLost(url));
    try {
      return { json: JSON.parse(text) as unknown, headers: response.headers };
    } catch (cause) {
      throw new WordedError(wrongFile(url, "it is not valid JSON"), { cause });
    }
  });

/** Servers mark an ETag weak when they compress, though the file is the same. */
export const validatorOf = (headers: Headers) =>
  headers.get("ETag")?.replace(/^W\//, "") ?? headers.get("Last-Modified") ?? undefined;
