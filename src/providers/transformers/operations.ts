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
import { WordedError } from "../../shared/wording";
import { discard } from "../../storage/database";
import { isMissing } from "../../storage/missing";
import type { Diagnostic } from "../../types/diagnostic";
import type { GenerateRequest, OnProgress, Opening, Prompt } from "../../types/provider";
import type { Command, Done, Results, Setup } from "../../worker/protocol";
import { folderUrl } from "../../models/catalogue";
import { givenUp } from "./fault-policy";
import { marked } from "./load-mark";
import type { TransformersProviderOptions } from "../../types/options";
import { HungError, openPort } from "./worker-client";
import { DOWNLOAD_SHARE, rising, spanOf } from "./progress";
import type { Supervisor } from "./supervisor";
import type { Plan } from "./load-plan";
import { whyNotStored } from "./availability";

interface Listeners {
  readonly onProgress?: OnProgress;
  readonly onToken?: (piece: string) => void;
}

const TIMINGS: Partial<Record<Command["type"], Extract<Diagnostic, { type: "timing" }>["name"]>> = {
  download: "download",
  load: "load",
  warm: "warm",
  generate: "generation",
};

/** A request also holds a signal and a function, which cannot be posted. */
const promptOf = ({ system, messages, tools, lastingTools, today, trace }: Prompt) => ({
  system,
  messages,
  tools,
  lastingTools,
  today,
  trace,
});

const retryIf = <T>(isWorthIt: (error: unknown) => boolean) =>
  retry<T>({ delay: (error: Error) => (isWorthIt(error) ? of(0) : throwError(() => error)) });

export type Operations = ReturnType<typeof createOperations>;

/** What the provider asks of the worker. `plan(ask)` says how the selected model runs as things stand. */
export function createOperations(
  supervisor: Supervisor,
  plan: (ask: boolean) => Promise<Plan>,
  { maxInputTokens, runtimeUrl, dtype: requiredDtype }: TransformersProviderOptions,
) {
  const setupOf = ({ model: { source, pin }, device, dtype, converted }: Plan): Setup => ({
    ...{ source, pin, device, dtype, converted, maxInputTokens },
    rewrite: supervisor.health().rewrite,
    runtimeUrl: runtimeUrl && folderUrl(runtimeUrl),
  });

  function send<C extends Command & { setup: Setup }>(command: C, { onProgress, onToken }: Listeners) {
    const [name, start] = [TIMINGS[command.type], performance.now()];
    return supervisor.request(command, openPort).pipe(
      command.type === "download" ? identity : marked(command.setup.source),
      tap((answer) => {
        if (answer.type === "progress") onProgress?.(answer.progress, answer.stage);
        if (answer.type === "token") onToken?.(answer.piece);
        if (answer.type === "done" && name)
          supervisor.diagnostics$.next({ type: "timing", name, ms: performance.now() - start });
      }),
      filter((answer): answer is Done<Results[C["type"]]> => answer.type === "done"),
      map(({ result }) => result),
    );
  }

  function loadStored(planned: Plan, listeners: Listeners): Observable<Setup> {
    if (!planned.stored) throw new WordedError(whyNotStored(planned, supervisor.health()));
    const setup = setupOf(planned);
    return send({ type: "load", setup }, listeners).pipe(map(() => setup));
  }

  /** Never downloads. A failure that gave something up is followed by a try without it, in a new worker. */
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
    const afresh = supervisor.health().doubted === true;
    return send({ type: "download", setup: setupOf(planned), maxBytes, afresh }, listeners).pipe(
      catchError((error: unknown) => {
        // Before consent nobody could ask which graphs the model has, and so no size was promised either.
        const mayHaveOnlyQ4 = dtype === "q4f16" && !requiredDtype && bytes === undefined && isMissing(error);
        if (!mayHaveOnlyQ4) throw error;
        return download({ ...planned, dtype: "q4" }, listeners);
      }),
    );
  }

  /** A fault may have passed, or another tab have fetched the model again, so a doubted copy is tried before it goes. */
  const lastTry$ = defer(() => {
    if (!supervisor.health().doubted || supervisor.broken()) return of(undefined);
    supervisor.trust(1);
    return load({}).pipe(catchError(() => of(undefined)));
  });

  const prepare = (report: OnProgress) =>
    lastTry$.pipe(
      concatMap(() => plan(true)),
      concatMap((planned) => download(planned, { onProgress: spanOf(report, 0, DOWNLOAD_SHARE) })),
      tap(() => report(DOWNLOAD_SHARE, "starting")),
      concatMap(() => load({ onProgress: spanOf(report, DOWNLOAD_SHARE, 1) })),
      // Left in the store, a graph that failed would be tried first on every visit.
      concatMap(({ source }) =>
        supervisor.health().halfFailed ? discard([source, "q4f16"]) : of(undefined),
      ),
      tap(() => report(1, "starting")),
    );

  /** Loads the model if need be, then sends the command that `commandFor` makes. */
  const run = <C extends Command & { setup: Setup }>(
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
    fits: (prompt: Prompt) => run((setup) => ({ type: "fits", setup, prompt: promptOf(prompt) })),
    warm: (prefix: Opening) => run((setup) => ({ type: "warm", setup, prefix })),
    generate: (request: GenerateRequest) =>
      run((setup) => ({ type: "generate", setup, prompt: promptOf(request) }), request),
  };
}
