import { BehaviorSubject, catchError, defer, EMPTY, filter, Observable, throwError, timeout } from "rxjs";
import { isRecord } from "../shared/errors";
import { WordedError } from "../shared/wording";
import type { Diagnostic } from "../types/diagnostic";
import type {
  Generation,
  LocalProvider,
  Opening,
  Prompt,
  ProviderAvailability,
  Stage,
} from "../types/provider";
import { createQueue, type Queue } from "../shared/operators/queue";
import { cancellable } from "../shared/operators/abort";

export interface Progress {
  /** From 0 to 1. */
  readonly progress: number;
  readonly stage?: Stage;
}

/** A provider of someone else's may report anything as a stage. */
const STAGES: Record<Stage, true> = { fetching: true, retrying: true, converting: true, starting: true };

/** A provider's report that it has read more of a prompt. */
export const READING = Symbol("reading");

/** A provider as the streams see it. Promises stop here, so everything above can run in virtual time. */
export interface ProviderPort {
  readonly provider: LocalProvider;
  readonly availability$: Observable<ProviderAvailability>;
  readonly changes$: Observable<unknown>;
  readonly diagnostics$: Observable<Diagnostic>;
  readonly download$: Observable<Progress>;
  readonly load$: Observable<Progress>;
  /** Runs subscribe to this while they last, and the provider goes idle when the last one leaves. */
  readonly inUse$: Observable<never>;
  /** Emits while more than one run or warm has the provider in use. */
  readonly contended$: Observable<unknown>;
  /** Generations take turns here. Whole runs never do, as one run may wait for another. */
  readonly queue: Queue;
  /** The names of the lasting tools, by agent id. */
  readonly lasting: Map<string | undefined, readonly string[]>;
  fits(prompt: Prompt): Observable<boolean>;
  /** Each piece of text as it comes, then the whole. */
  generate(prompt: Prompt): Observable<typeof READING | string | Generation>;
  warm(opening: Opening): Observable<typeof READING>;
}

/** Calls a provider's clean-up or a page's listener, and logs its error so that the calling stream goes on. */
export function safely(action: () => unknown): void {
  (async () => await action())().catch(console.error);
}

const orEmpty = <T>(source: () => Observable<T> | undefined): Observable<T> =>
  defer(() => source() ?? EMPTY).pipe(catchError(() => EMPTY));

function createPort(provider: LocalProvider): ProviderPort {
  const users$ = new BehaviorSubject(0);

  /** A provider may set `broken` and still resolve, and its result is then discarded. */
  async function unlessBroken<T>(work: () => T): Promise<Awaited<T>> {
    const throwIfBroken = () => {
      const { broken, brokenSentence } = provider;
      if (broken) throw brokenSentence ? new WordedError(brokenSentence) : new Error(broken);
    };
    throwIfBroken();
    const result = await work();
    throwIfBroken();
    return result;
  }

  const progressOf = (method: "prepare" | "load") =>
    cancellable<Progress>(async (signal, emit) => {
      const report = (progress: number, stage?: Stage) =>
        emit({ progress, stage: stage && Object.hasOwn(STAGES, stage) ? stage : undefined });
      await unlessBroken(() => (provider[method] ?? provider.prepare).call(provider, report, signal));
      return undefined;
    });

  return {
    provider,
    availability$: defer(() => unlessBroken(() => provider.availability())),
    changes$: orEmpty(() => provider.changes$),
    diagnostics$: orEmpty(() => provider.diagnostics$),
    download$: progressOf("prepare"),
    load$: progressOf("load"),
    inUse$: new Observable<never>(() => {
      users$.next(users$.value + 1);
      return () => {
        users$.next(users$.value - 1);
        if (users$.value === 0) safely(() => provider.idle?.());
      };
    }),
    contended$: users$.pipe(filter((users) => users > 1)),
    queue: createQueue(),
    lasting: new Map(),
    fits: (prompt) => cancellable((signal) => unlessBroken(() => provider.fits?.(prompt, signal) ?? true)),
    generate: (prompt) =>
      cancellable<typeof READING | string | Generation>(async (signal, report) => {
        const onToken = (piece: unknown) => typeof piece === "string" && report(piece);
        const request = { ...prompt, signal, onToken, onRead: () => report(READING) };
        const generation = await unlessBroken(() => provider.generate(request));
        if (isRecord(generation) && typeof generation.text === "string") return generation;
        throw new TypeError(`${provider.label} did not return { text }.`);
      }),
    warm: (opening) =>
      cancellable<typeof READING>(async (signal, report) => {
        await unlessBroken(() => provider.warm?.(opening, signal, () => report(READING)));
        return undefined;
      }),
  };
}

/** A download has its Cancel button, but nothing else would end a load that hangs. */
const LOAD_STALL_MS = 300_000;

export const load = ({ load$ }: ProviderPort): Observable<Progress> =>
  load$.pipe(
    timeout({
      each: LOAD_STALL_MS,
      with: () => throwError(() => new WordedError({ code: "status.stalled" })),
    }),
  );

const ports = new WeakMap<LocalProvider, ProviderPort>();

/** One port for each provider, so that everyone who shares the provider shares its queue. */
export function portOf(provider: LocalProvider): ProviderPort {
  const port = ports.get(provider) ?? createPort(provider);
  ports.set(provider, port);
  return port;
}
