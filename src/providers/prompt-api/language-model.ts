import { catchError, defer, EMPTY, firstValueFrom, timeout } from "rxjs";

/** The part of the browser's `LanguageModel` that is used here. */
interface LanguageModel {
  availability(options: object): Promise<"unavailable" | "downloadable" | "downloading" | "available">;
  create(options: SessionOptions & { signal: AbortSignal }): Promise<Session>;
}

export interface SessionOptions {
  readonly initialPrompts?: readonly SessionMessage[];
  readonly monitor?: (monitor: EventTarget) => void;
}

export interface Session extends EventTarget {
  readonly contextWindow: number;
  measureContextUsage(input: readonly SessionMessage[]): Promise<number>;
  promptStreaming(
    input: readonly SessionMessage[],
    options: { signal: AbortSignal; responseConstraint: object; omitResponseConstraintInput: boolean },
  ): ReadableStream<string>;
  destroy(): void;
}

export interface SessionMessage {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

declare const LanguageModel: LanguageModel;

const CHECK_LIMIT_MS = 3000;

/** Languages do not steer the model, but Chrome logs a warning when none is named. */
const ENGLISH = { expectedOutputs: [{ type: "text", languages: ["en"] }] };

/** Also `unavailable` where the API is missing, and where its answer never comes. */
export const checkModel = () =>
  firstValueFrom(
    defer(() => LanguageModel.availability(ENGLISH)).pipe(
      timeout(CHECK_LIMIT_MS),
      catchError(() => EMPTY),
    ),
    { defaultValue: "unavailable" as const },
  );

/**
 * Starts a session, or rejects with an `AbortError`. The browser gets a signal of its own, which never aborts
 * once the session has started, because versions differ on whether a later abort destroys it.
 */
export async function startSession(options: SessionOptions, signal?: AbortSignal): Promise<Session> {
  const starting = new AbortController();
  const cancel = () => starting.abort();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return await LanguageModel.create({ ...ENGLISH, ...options, signal: starting.signal });
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
