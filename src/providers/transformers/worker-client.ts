import {
  EMPTY,
  filter,
  fromEvent,
  map,
  Observable,
  ReplaySubject,
  startWith,
  switchMap,
  takeUntil,
  takeWhile,
  tap,
  timer,
} from "rxjs";
import { WordedError, type Sentence } from "../../shared/wording";
import {
  type Command,
  type Done,
  type Fault,
  type WorkerMessage,
  type Results,
  technical,
  type Update,
  WorkerError,
} from "../../worker/protocol";

/** What the worker says about a command that has not failed. */
export type CommandEvent<C extends Command> = Update | Done<Results[C["type"]]>;

export interface WorkerClient {
  /** Sends a command for each subscriber. Unsubscribing cancels it in the worker. */
  request<C extends Command>(command: C): Observable<CommandEvent<C>>;
  /** Fails every open request with `reason`. */
  close(reason: Error): void;
}

/** How long the worker may say nothing about a command. A generation has the step's limit instead. */
const SILENCE_MS: Partial<Record<Command["type"], number>> = {
  download: 120_000,
  load: 120_000,
  fits: 120_000,
  warm: 300_000,
};

/** The fault that a silence counts as, if not `run`. A download's is not the device's fault. */
const FAULTS: Partial<Record<Command["type"], Fault>> = { download: "start", load: "load" };

/** A cancelled forward pass still runs to its end. One that takes longer than this has hung. */
const CANCEL_MS = 10_000;

/** The worker hung on a cancelled command. The commands queued behind it never began, and can go to a new worker. */
export class HungError extends WorkerError {}

const UNRESPONSIVE: Sentence = { code: "model.unresponsive" };

/** A script that cannot be fetched gives an event with no message. */
const fromErrorEvent = ({ message }: Partial<ErrorEvent>) =>
  message
    ? new WorkerError("run", technical(`The model's worker crashed: ${message}`))
    : new WorkerError(
        "start",
        technical(
          "The model's worker could not start: its script is missing or blocked. See the `worker` option.",
        ),
      );

const isUpdate = (message: WorkerMessage) => message.type !== "done" && message.type !== "failed";

function raise(error: Error): never {
  throw error;
}

/** The error's name is a property of the message, since structured cloning keeps only built-in names. */
const throwIfFailed = (message: WorkerMessage) =>
  message.type === "failed"
    ? raise(Object.assign(new WordedError(message.sentence), { name: message.name }))
    : message;

/** Emits if a command's messages pause for `ms` before the last of them. */
const quietFor = (messages$: Observable<WorkerMessage>, ms: number) =>
  messages$.pipe(
    map(isUpdate),
    startWith(true),
    switchMap((open) => (open ? timer(ms) : EMPTY)),
  );

/** Talks to one worker. `onFault` is told when the worker is of no further use, and must close the client. */
export function connectWorker(worker: Worker, onFault: (error: WorkerError) => void): WorkerClient {
  const closed$ = new ReplaySubject<Error>(1);
  const messages$ = fromEvent<MessageEvent<WorkerMessage>>(worker, "message").pipe(map(({ data }) => data));
  const close = (reason: Error) => {
    closed$.next(reason);
    closed$.complete();
  };
  const watch = <T>(signs$: Observable<T>, toFault: (sign: T) => WorkerError | undefined) =>
    signs$.pipe(map(toFault), filter(Boolean), takeUntil(closed$)).subscribe({ next: onFault, error: close });

  watch(fromEvent<ErrorEvent>(worker, "error"), fromErrorEvent);
  // A fault counts even when nobody waits for the command that met it.
  watch(messages$, (message) =>
    message.type === "failed" && message.fault ? new WorkerError(message.fault, message.sentence) : undefined,
  );

  const request = <C extends Command>(command: C) =>
    new Observable<CommandEvent<C>>((subscriber) => {
      // Two adapters may have been given the same worker.
      const id = crypto.randomUUID();
      const own$ = messages$.pipe(
        filter((message) => message.id === id),
        takeWhile(isUpdate, true),
      );
      const silence = SILENCE_MS[command.type];
      const fault = FAULTS[command.type] ?? "run";
      let finished = false;

      worker.postMessage({ id, ...command });
      if (silence) subscriber.add(watch(quietFor(own$, silence), () => new WorkerError(fault, UNRESPONSIVE)));
      own$
        .pipe(
          tap((message) => (finished = !isUpdate(message))),
          map((message) => throwIfFailed(message) as CommandEvent<C>),
          takeUntil(closed$.pipe(map(raise))),
        )
        .subscribe(subscriber);

      return () => {
        if (finished) return;
        worker.postMessage({ id, type: "cancel" });
        // The worker can stop between forward passes, but not while it starts a session.
        const limit = command.type === "generate" || command.type === "warm" ? CANCEL_MS : silence;
        if (limit) watch(quietFor(own$, limit), () => new HungError(fault, UNRESPONSIVE));
      };
    });

  return { request, close };
}
