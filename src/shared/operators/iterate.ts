import { BehaviorSubject, first, Subscription, type Observable } from "rxjs";

const DONE = { done: true, value: undefined } as const;

/**
 * Reads a stream as an async iterator. It subscribes on the first pull, and gives the stream a
 * `demand$`, which emits whenever the reader has taken everything and waits for more.
 *
 * It is written out because an async generator would queue `return()` behind a pending `next()`, and so hang on Stop.
 */
export function iterate<T>(open: (demand$: Observable<unknown>) => Observable<T>): AsyncIterableIterator<T> {
  const values: T[] = [];
  const readers: ((result: IteratorResult<T> | Promise<never>) => void)[] = [];
  const pulls$ = new BehaviorSubject<void>(undefined);
  const subscription = new Subscription(() => readers.splice(0).forEach((reader) => reader(DONE)));
  let started = false;
  /** The stream's error, until a reader has had it. */
  let failure: (() => Promise<never>) | undefined;

  function deliver(value: T): void {
    const reader = readers.shift();
    if (reader) reader({ done: false, value });
    else values.push(value);
  }

  function last(): typeof DONE | Promise<never> {
    const result = failure?.() ?? DONE;
    failure = undefined;
    return result;
  }

  function start(): void {
    started = true;
    const source$ = open(pulls$.pipe(first(() => readers.length > 0)));
    const complete = () => subscription.unsubscribe();
    function error(cause: unknown): void {
      failure = () => Promise.reject(cause as Error);
      readers.shift()?.(last());
      complete();
    }
    subscription.add(source$.subscribe({ next: deliver, error, complete }));
  }

  function pull(reader: (typeof readers)[number]): void {
    readers.push(reader);
    if (started) pulls$.next();
    else start();
  }

  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next: () =>
      new Promise((resolve) => {
        if (values.length > 0) resolve({ done: false, value: values.shift() as T });
        else if (subscription.closed) resolve(last());
        else pull(resolve);
      }),
    return() {
      values.length = 0;
      failure = undefined;
      subscription.unsubscribe();
      return Promise.resolve(DONE);
    },
  };
}
