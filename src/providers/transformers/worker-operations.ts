import {
  catchError,
  concatMap,
  defer,
  filter,
  identity,
  map,
  type Observable,
  of,
  retry,
  tap,
  throwError,
} from "rxjs";
import { WordedError, type Sentence } from "../../shared/wording";
import { discard } from "../../storage/database";
import { megabytes } from "../../storage/manifest";
import { isMissing } from "../../storage/missing-file-error";
import type { Diagnostic } from "../../types/diagnostic";
import type { GenerateRequest, OnProgress, Opening, Prompt } from "../../types/provider";
import type { Command, Done, Results, Setup } from "../../worker/protocol";
import { folderUrl } from "../../models/catalogue";
import { givenUp } from "./fault-policy";
import type { Health } from "./health";
import { markWhileWorking } from "./interruption-mark";
import type { TransformersProviderOptions } from "../../types/options";
import { HungError } from "./worker-client";
import { DOWNLOAD_SHARE, rising, spanOf } from "../progress";
import type { Supervisor } from "./supervisor";
import type { Plan } from "./load-plan";
import { whyAgain } from "./availability";

interface Listeners {
  readonly onProgress?: OnProgress;
  readonly onToken?: (piece: string) => void;
  readonly onRead?: () => void;
}

const TIMINGS: Partial<Record<Command["type"], Extract<Diagnostic, { type: "timing" }>["name"]>> = {
  download: "download",
  load: "load",
  warm: "warm",
  generate: "generation",
};

/** A request also holds a signal and functions, which cannot be posted. */
const promptOf = ({ system, messages, tools, lastingTools, today, trace }: Prompt) => ({
  system,
  messages,
  tools,
  lastingTools,
  today,
  trace,
});

/** The error for a model that has to be downloaded. It gives the size, since pressing Retry starts the download. */
function whyNotStored({ bytes, bytesLeft = bytes }: Plan, health: Health): Sentence {
  const cause = whyAgain(health);
  if (!cause) return { code: "model.not-stored" };
  return bytesLeft ? { code: "offer.retry-size", values: { cause, size: megabytes(bytesLeft) } } : cause;
}

const retryIf = <T>(isWorthIt: (error: unknown) => boolean) =>
  retry<T>({ delay: (error: Error) => (isWorthIt(error) ? of(0) : throwError(() => error)) });

export type Operations = ReturnType<typeof createOperations>;

/** What the provider asks of the worker. `plan(mayFetch)` says how the selected model runs as things stand. */
export function createOperations(
  supervisor: Supervisor,
  plan: (mayFetch: boolean) => Promise<Plan>,
  { maxInputTokens, runtimeUrl, dtype: requiredDtype }: TransformersProviderOptions,
) {
  const setupOf = ({ model: { source, pin }, device, dtype, converted }: Plan): Setup => ({
    ...{ source, pin, device, dtype, converted, maxInputTokens },
    rewrite: supervisor.health().rewrite,
    runtimeUrl: runtimeUrl && folderUrl(runtimeUrl),
  });

  function send<C extends Command & { setup: Setup }>(command: C, listeners: Listeners) {
    const { onProgress, onRead, onToken } = listeners;
    const [name, start] = [TIMINGS[command.type], performance.now()];
    return supervisor.request(command).pipe(
      command.type === "download" ? identity : markWhileWorking(command.setup.source),
      tap((event) => {
        if (event.type === "progress") onProgress?.(event.progress, event.stage);
        if (event.type === "read") onRead?.();
        if (event.type === "token") onToken?.(event.piece);
        if (event.type === "done" && name)
          supervisor.report({ type: "timing", name, ms: performance.now() - start });
      }),
      filter((event): event is Done<Results[C["type"]]> => event.type === "done"),
      map(({ result }) => result),
    );
  }

  function loadStored(planned: Plan, listeners: Listeners): Observable<Setup> {
    if (!planned.stored) throw new WordedError(whyNotStored(planned, supervisor.health()));
    const setup = setupOf(planned);
    return send({ type: "load", setup }, listeners).pipe(map(() => setup));
  }

  /** Never downloads. After a failure that rules out the GPU, half precision or the rewrites, a new worker tries without. */
  function load(listeners: Listeners): Observable<Setup> {
    let before = supervisor.health();
    return defer(() => {
      before = supervisor.health();
      const loaded = supervisor.loaded();
      if (loaded) return of(loaded);
      return defer(() => plan(false)).pipe(concatMap((planned) => loadStored(planned, listeners)));
    }).pipe(retryIf((error) => error instanceof HungError || !!givenUp(before, supervisor.health())));
  }

  function download(planned: Plan, listeners: Listeners): Observable<undefined> {
    if (planned.stored) return of(undefined);
    const { maxBytes, dtype, bytes } = planned;
    const afresh = supervisor.health().suspect === true;
    return send({ type: "download", setup: setupOf(planned), maxBytes, afresh }, listeners).pipe(
      catchError((error: unknown) => {
        // Before consent nobody could ask which graphs the model has, and so no size was promised either.
        const mayHaveOnlyQ4 = dtype === "q4f16" && !requiredDtype && bytes === undefined && isMissing(error);
        if (!mayHaveOnlyQ4) throw error;
        return download({ ...planned, dtype: "q4" }, listeners);
      }),
    );
  }

  /** Suspect files get one more load: the fault may have passed, or another tab may have replaced them. */
  const retrySuspect$ = defer(() => {
    if (!supervisor.health().suspect || supervisor.broken()) return of(undefined);
    // One more failure must not be the one that breaks the provider, since the files can still be fetched again.
    supervisor.clearSuspicion(1);
    return load({}).pipe(catchError(() => of(undefined)));
  });

  const prepare = (report: OnProgress) =>
    retrySuspect$.pipe(
      concatMap(() => plan(true)),
      concatMap((planned) => download(planned, { onProgress: spanOf(report, 0, DOWNLOAD_SHARE) })),
      tap(() => report(DOWNLOAD_SHARE, "starting")),
      concatMap(() => load({ onProgress: spanOf(report, DOWNLOAD_SHARE, 1) })),
      // Left in storage, a graph that failed would be tried first on every visit.
      concatMap(({ source }) =>
        supervisor.health().halfFailed ? discard([source, "q4f16"]) : of(undefined),
      ),
      tap(() => report(1, "starting")),
    );

  /** Loads the model if need be, then sends the command that `commandFor` makes. */
  const sendLoaded = <C extends Command & { setup: Setup }>(
    commandFor: (setup: Setup) => C,
    listeners: Listeners = {},
  ) =>
    load({}).pipe(
      concatMap((setup) => send(commandFor(setup), listeners)),
      retryIf((error) => error instanceof HungError),
    );

  return {
    prepare: (onProgress: OnProgress) => prepare(rising(onProgress)),
    load: (onProgress: OnProgress) => load({ onProgress: rising(onProgress) }),
    fits: (prompt: Prompt) => sendLoaded((setup) => ({ type: "fits", setup, prompt: promptOf(prompt) })),
    warm: (prefix: Opening, onRead?: () => void) =>
      sendLoaded((setup) => ({ type: "warm", setup, prefix }), { onRead }),
    generate: (request: GenerateRequest) =>
      sendLoaded((setup) => ({ type: "generate", setup, prompt: promptOf(request) }), request),
  };
}
