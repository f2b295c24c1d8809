import {
  catchError,
  concatWith,
  defer,
  distinctUntilChanged,
  EMPTY,
  firstValueFrom,
  fromEvent,
  ignoreElements,
  map,
  NEVER,
  of,
  repeat,
  switchMap,
  take,
  takeUntil,
  timer,
  type Observable,
} from "rxjs";
import type { Tool } from "./tools";

/** The longest wait for the page, since one slow image holds back a page's `load`. */
const LOAD_MS = 3000;
const POLL_MS = 50;
const STEADY_MS = 500;
/** The longest wait for tools, since some pages have none, and others change theirs all the time. */
const TOOLS_MS = 3000;

const loaded$ = defer(() => {
  const page = globalThis.document as Document | undefined;
  return page && page.readyState !== "complete" ? fromEvent(window, "load") : EMPTY;
}).pipe(take(1), ignoreElements(), takeUntil(timer(LOAD_MS)));

/**
 * Completes once a new page has loaded, and has had the same tools for a while. They are polled, because WebMCP
 * itself may be a polyfill that has yet to arrive.
 */
export function toolsSettled(list: () => Promise<readonly Tool[]>): Observable<never> {
  const steady$ = defer(list).pipe(
    catchError(() => of([])),
    repeat({ delay: POLL_MS }),
    map((tools) => tools.map(({ name }) => name).join()),
    distinctUntilChanged(),
    switchMap((names) => (names ? timer(STEADY_MS) : NEVER)),
  );
  return loaded$.pipe(concatWith(steady$.pipe(take(1), ignoreElements(), takeUntil(timer(TOOLS_MS)))));
}

const address = () => (globalThis.location as Location | undefined)?.href;

/**
 * Call this before a tool runs, and what it returns afterwards, to list the tools again. If the tool took a router to
 * another view that has brought no tool yet, it gives that view's code a moment to load.
 */
export function relister(
  before: readonly Tool[],
  list: () => Promise<readonly Tool[]>,
  changes$: Observable<unknown>,
) {
  const from = address();
  const isNew = ({ name }: Tool) => !before.some((tool) => tool.name === name);
  return async (): Promise<void> => {
    if ((await list()).some(isNew) || address() === from) return;
    const changed$ = changes$.pipe(
      map(() => true),
      takeUntil(timer(STEADY_MS)),
    );
    if (await firstValueFrom(changed$, { defaultValue: false })) await list();
  };
}
