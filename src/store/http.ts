/** The server could not be reached, went quiet or stopped early. */
export class ConnectionError extends Error {}

/** What arrived is not the file that was listed, so nothing fetched under that listing can be trusted. */
export class ChangedError extends Error {}

export class HttpError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly retryAfter: string | null = null,
  ) {
    super(message);
  }
}

/** Object stores answer 403 for a file that does not exist, and the hub 401 for such a model. */
export const isMissing = (error: unknown) =>
  error instanceof HttpError && [401, 403, 404].includes(error.status);

export const connectionLost = (url: string) => (cause: unknown) => {
  throw new ConnectionError(`The connection to ${url} failed.`, { cause });
};

export async function request(url: string, init: RequestInit): Promise<Response> {
  // The HTTP cache would keep a second copy of the model on the visitor's disk.
  const response = await fetch(url, { cache: "no-store", ...init }).catch(connectionLost(url));
  const { ok, status, headers } = response;
  if (ok && !headers.get("Content-Type")?.startsWith("text/html")) return response;
  await response.body?.cancel().catch(connectionLost(url));
  // A single-page app's server answers every unknown path with its index page.
  if (ok) throw new HttpError(`${url} was not found: the server sent a web page instead.`, 404);
  throw new HttpError(`${url} answered with HTTP ${status}.`, status, headers.get("Retry-After"));
}

export async function requestJson(url: string, signal: AbortSignal) {
  const response = await request(url, { signal });
  const text = await response.text().catch(connectionLost(url));
  try {
    return { json: JSON.parse(text) as unknown, headers: response.headers };
  } catch (cause) {
    throw new Error(`${url} is not valid JSON.`, { cause });
  }
}

/** Servers mark an ETag weak when they compress, though the file is the same. */
export const validatorOf = (headers: Headers) =>
  headers.get("ETag")?.replace(/^W\//, "") ?? headers.get("Last-Modified") ?? undefined;
