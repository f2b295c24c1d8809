import { defer, type Observable, tap } from "rxjs";
import { WordedError } from "../../shared/wording";
import type { Diagnostic } from "../../types/diagnostic";
import {
  type Command,
  type PageMessage,
  type Setup,
  technical,
  type WorkerError,
} from "../../worker/protocol";
import { afterFault, givenUp, MAX_CRASHES } from "./fault-policy";
import { HEALTHY } from "./health";
import { connectWorker, type CommandEvent, type WorkerClient } from "./worker-client";

const NOT_REPLACEABLE = "Pass `worker` as a function, so that a new one can be started.";

interface RunningWorker {
  readonly worker: Worker;
  readonly client: WorkerClient;
  /** The setup of the latest command. */
  setup?: Setup;
  loaded?: Setup;
}

interface SupervisorListeners {
  readonly report: (diagnostic: Diagnostic) => void;
  /** A fault has cost the loaded model, its files or the GPU, perhaps while no request was open. */
  readonly onOfferChanged: () => void;
}

export type Supervisor = ReturnType<typeof createSupervisor>;

/** Starts a worker when one is needed, ends it when it fails, and remembers what the next must do differently. */
export function createSupervisor(
  source: Worker | (() => Worker),
  { report, onOfferChanged }: SupervisorListeners,
) {
  const owned = typeof source === "function";
  let running: RunningWorker | undefined;
  let health = HEALTHY;
  let lastFault: WordedError | undefined;

  function stop(reason: Error) {
    const stopped = running;
    running = undefined;
    stopped?.client.close(reason);
    if (owned) stopped?.worker.terminate();
    else stopped?.worker.postMessage({ id: "unload", type: "unload" } satisfies PageMessage);
  }

  function onFault(error: WorkerError) {
    const before = health;
    if (owned) health = afterFault(before, error, running?.setup);
    else health = { ...before, crashes: MAX_CRASHES };
    lastFault = owned ? error : new WordedError(technical(`${error.message} ${NOT_REPLACEABLE}`));
    const from = givenUp(before, health);
    if (from) report({ type: "fallback", from, reason: error.message });
    const changesTarget = from !== undefined && from !== "rewrite";
    const changesOffer = changesTarget || health.refetch !== undefined || running?.loaded !== undefined;
    stop(lastFault);
    if (changesOffer) onOfferChanged();
  }

  /** Stops suspecting the stored files, and lowers the count of crashes. */
  function clearSuspicion(crashesToForget: number) {
    const crashes = Math.max(health.crashes - crashesToForget, 0);
    health = { ...health, refetch: undefined, suspect: false, crashes };
  }

  const fatalFault = () => (health.crashes >= MAX_CRASHES ? lastFault : undefined);

  function start(): RunningWorker {
    const fatal = fatalFault();
    if (fatal) throw fatal;
    const worker = owned ? source() : source;
    return { worker, client: connectWorker(worker, onFault) };
  }

  function request<C extends Command & { setup: Setup }>(command: C): Observable<CommandEvent<C>> {
    return defer(() => {
      const current = (running ??= start());
      current.setup = command.setup;
      // The suspect files are being replaced. If this download is interrupted, the next one may resume it.
      if (command.type === "download") clearSuspicion(0);
      return current.client.request(command).pipe(
        tap((event) => {
          if (event.type === "diagnostic") report(event.diagnostic);
          if (event.type !== "done") return;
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
    clearSuspicion,
    report,
    health: () => health,
    loaded: () => running?.loaded,
    /** Why no further worker will be started, once that is so. */
    broken: () => (owned ? fatalFault() : undefined),
    /** Frees the model's memory. */
    release: () => stop(new WordedError({ code: "model.unloaded" })),
    /** For a switch of model: the faults of one say nothing about another. */
    resetHealth() {
      if (owned) health = HEALTHY;
    },
  };
}
