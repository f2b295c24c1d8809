import { defer, type Observable, Subject, tap } from "rxjs";
import { WordedError } from "../../shared/wording";
import type { Diagnostic } from "../../types/diagnostic";
import { type Command, type Request, type Setup, technical, type WorkerError } from "../../worker/protocol";
import { afterFault, givenUp, HEALTHY, MAX_CRASHES } from "./fault-policy";
import type { TransformersProviderOptions } from "../../types/options";
import type { Answer, openPort, Port } from "./worker-client";

/** Bundlers find the worker by this exact form. The path is the one that it has in the built package. */
const ownWorker = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

const NOT_REPLACEABLE = "Pass `worker` as a function, so that a new one can be started.";

interface Running {
  readonly worker: Worker;
  readonly port: Port;
  /** Of the latest command. */
  setup?: Setup;
  loaded?: Setup;
}

export type Supervisor = ReturnType<typeof createSupervisor>;

/** Starts a worker when one is needed, ends it when it fails, and remembers what the next must do differently. */
export function createSupervisor(source: TransformersProviderOptions["worker"] = ownWorker) {
  const diagnostics$ = new Subject<Diagnostic>();
  const setbacks$ = new Subject<void>();
  const owned = typeof source === "function";
  let running: Running | undefined;
  let health = HEALTHY;
  let lastFault: WordedError | undefined;

  function stop(reason: Error) {
    const stopped = running;
    running = undefined;
    stopped?.port.close(reason);
    if (owned) stopped?.worker.terminate();
    else stopped?.worker.postMessage({ id: "unload", type: "unload" } satisfies Request);
  }

  function onFault(error: WorkerError) {
    const before = health;
    if (owned) health = afterFault(before, error, running?.setup);
    else health = { ...before, crashes: MAX_CRASHES };
    lastFault = owned ? error : new WordedError(technical(`${error.message} ${NOT_REPLACEABLE}`));
    const from = givenUp(before, health);
    if (from) diagnostics$.next({ type: "fallback", from, reason: error.message });
    const changesOffer =
      (from ?? "rewrite") !== "rewrite" || health.refetch !== undefined || running?.loaded !== undefined;
    stop(lastFault);
    if (changesOffer) setbacks$.next();
  }

  /** Stops doubting the stored files, and takes back as many as `pardoned` crashes. */
  function trust(pardoned: number) {
    const crashes = Math.max(health.crashes - pardoned, 0);
    health = { ...health, refetch: undefined, doubted: false, crashes };
  }

  const spent = () => (health.crashes >= MAX_CRASHES ? lastFault : undefined);

  function start(connect: typeof openPort): Running {
    const refusal = spent();
    if (refusal) throw refusal;
    const worker = owned ? source() : source;
    return { worker, port: connect(worker, onFault) };
  }

  /** The caller brings `connect`, so that a page which never starts a worker does not load it. */
  function request<C extends Command & { setup: Setup }>(
    command: C,
    connect: typeof openPort,
  ): Observable<Answer<C>> {
    return defer(() => {
      const current = (running ??= start(connect));
      current.setup = command.setup;
      // A download that is cut short resumes, whatever led to it.
      if (command.type === "download") trust(0);
      return current.port.request(command).pipe(
        tap((answer) => {
          if (answer.type === "diagnostic") diagnostics$.next(answer.diagnostic);
          if (answer.type !== "done") return;
          if (command.type === "load") {
            current.loaded = command.setup;
            health = { ...health, loadFailed: false };
          }
          if (command.type === "generate") health = { ...health, crashes: 0 };
        }),
      );
    });
  }

  return {
    request,
    trust,
    diagnostics$,
    /** A fault has taken a loaded model, its files or the GPU, perhaps while nobody was waiting to be told. */
    setbacks$: setbacks$.asObservable(),
    health: () => health,
    loaded: () => running?.loaded,
    /** Why no further worker will be started, once that is so. */
    broken: () => (owned ? spent() : undefined),
    /** Frees the model's memory. */
    release: () => stop(new WordedError({ code: "model.unloaded" })),
    /** Another model has not failed yet. */
    forgive() {
      if (owned) health = HEALTHY;
    },
  };
}
