import {
  EMPTY,
  filter,
  fromEvent,
  merge,
  pairwise,
  startWith,
  switchMap,
  map,
  takeWhile,
  type Observable,
} from "rxjs";

/** Safari counts no taps in a click's `detail`, so there a double tap is known by its speed. */
const DOUBLE_TAP_MS = 350;

/** A control that the page has put in a slot is the page's own affair. */
const onControlOf = (root: Node) => (event: Event) =>
  event
    .composedPath()
    .some((each) => each instanceof Element && each.matches("button, summary, label") && root.contains(each));

/**
 * Emits the second press of a double click, and the repeats of a held key, before a button hears of them.
 * A pressed button often gives its place to its opposite (Send to Stop, Download to Cancel) or to the next Allow.
 */
export function repeatedPresses(root: Node): Observable<Event> {
  const heard = <E extends Event>(type: string) =>
    fromEvent<E>(root, type, { capture: true }).pipe(filter<E>(onControlOf(root)));
  const clicks$ = heard<MouseEvent>("click");
  const doubleTaps$ = heard<PointerEvent>("pointerdown").pipe(
    startWith(undefined),
    pairwise(),
    map(([a, b]) => b?.pointerType === "touch" && !!a && b.timeStamp - a.timeStamp < DOUBLE_TAP_MS),
    switchMap((isSecond) => (isSecond ? clicks$.pipe(filter(({ detail }) => detail > 0)) : EMPTY)),
  );
  // A button that closes the panel leaves the second click to whatever the panel covered.
  const clicksOnPage$ = clicks$.pipe(
    switchMap(() =>
      fromEvent<MouseEvent>(window, "click", { capture: true }).pipe(takeWhile(({ detail }) => detail > 1)),
    ),
  );
  return merge(
    clicksOnPage$,
    clicks$.pipe(filter(({ detail }) => detail > 1)),
    doubleTaps$,
    heard<KeyboardEvent>("keydown").pipe(filter(({ key, repeat }) => repeat && key === "Enter")),
  );
}
