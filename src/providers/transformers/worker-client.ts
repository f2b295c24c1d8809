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

export type Answer<C extends Command> = Update | Done<Results[C["type"]]>;

export interface Port {
  /** Sends a command for each subscriber. Unsubscribing cancels it in the worker. */
  request<C extends Command>(command: C): Observable<Answer<C>>;
  /** Fails every open request with `reason`. */
  close(reason: Error): void;
}

/** How long the worker may say nothing about a command. A warm-up or a long prompt reports nothing as it is read. */
const SILENCE_MS: Partial<Record<Command["type"], number>> = {
  download: 120_000,
  load: 120_000,
  fits: 120_000,
  warm: 300_000,
};

/** What a silence is put down to. A download does not touch the device. */
const FAULTS: Partial<Record<Command["type"], Fault>> = { download: "start", load: "load" };

/** A cancelled pass still runs to its end. One that takes longer than this has hung. */
const CANCEL_MS = 10_000;

/** The worker hung on a cancelled command. Those behind it never began, and can be sent to another. */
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

const isUpdate = (reply: WorkerMessage) => reply.type !== "done" && reply.type !== "failed";

function raise(error: Error): never {
  throw error;
}

/** The name crosses by hand, as cloning keeps only those of the built-in errors. */
const toAnswer = (reply: WorkerMessage) =>
  reply.type === "failed"
    ? raise(Object.assign(new WordedError(reply.sentence), { name: reply.name }))
    : reply;

/** Emits if a command's replies pause for `ms` before the last of them. */
const quietFor = (replies$: Observable<WorkerMessage>, ms: number) =>
  replies$.pipe(
    map(isUpdate),
    startWith(true),
    switchMap((open) => (open ? timer(ms) : EMPTY)),
  );

/** Talks to one worker. `onFault` is told when that is of no further use, and must close the port. */
export function openPort(worker: Worker, onFault: (error: WorkerError) => void): Port {
  const closed$ = new ReplaySubject<Error>(1);
  const replies$ = fromEvent<MessageEvent<WorkerMessage>>(worker, "message").pipe(map(({ data }) => data));
  const close = (reason: Error) => {
    closed$.next(reason);
    closed$.complete();
  };
  const watch = <T>(signs$: Observable<T>, toFault: (sign: T) => WorkerError | undefined) =>
    signs$.pipe(map(toFault), filter(Boolean), takeUntil(closed$)).subscribe({ next: onFault, error: close });

  watch(fromEvent<ErrorEvent>(worker, "error"), fromErrorEvent);
  // A fault counts even when nobody waits for the command that met it.
  watch(replies$, (reply) =>
    reply.type === "failed" && reply.fault ? new WorkerError(reply.fault, reply.sentence) : undefined,
  );

  const request = <C extends Command>(command: C) =>
    new Observable<Answer<C>>((subscriber) => {
      // Two adapters may have been given the same worker.
      const id = crypto.randomUUID();
      const own$ = replies$.pipe(
        filter((reply) => reply.id === id),
        takeWhile(isUpdate, true),
      );
      const silence = SILENCE_MS[command.type];
      const fault = FAULTS[command.type] ?? "run";
      let finished = false;

      worker.postMessage({ id, ...command });
      if (silence) subscriber.add(watch(quietFor(own$, silence), () => new WorkerError(fault, UNRESPONSIVE)));
      own$
        .pipe(
          tap((reply) => (finished = !isUpdate(reply))),
          map((reply) => toAnswer(reply) as Answer<C>),
          takeUntil(closed$.pipe(map(raise))),
        )
        .subscribe(subscriber);

      return () => {
        if (finished) return;
        worker.postMessage({ id, type: "cancel" });
        // Only passes can be interrupted: starting a session cannot.
        const patience = command.type === "generate" || command.type === "warm" ? CANCEL_MS : silence;
        if (patience) watch(quietFor(own$, patience), () => new HungError(fault, UNRESPONSIVE));
      };
    });

  return { request, close };
}
