import { EMPTY, filter, fromEvent, merge, pairwise, startWith, switchMap, map, type Observable } from "rxjs";

/** Safari counts no taps in a click's `detail`, so there a double tap is known by its speed. */
const DOUBLE_TAP_MS = 350;

/** A button that the page has put in a slot is the page's own affair. */
const onButtonOf = (root: Node) => (event: Event) =>
  event.composedPath().some((each) => each instanceof HTMLButtonElement && root.contains(each));

/**
 * Emits the second press of a double click, and the repeats of a held key, before a button hears of them.
 * A pressed button often gives its place to its opposite (Send to Stop, Download to Cancel) or to the next Allow.
 */
export function repeatedPresses(root: Node): Observable<Event> {
  const heard = <E extends Event>(type: string) =>
    fromEvent<E>(root, type, { capture: true }).pipe(filter<E>(onButtonOf(root)));
  const clicks$ = heard<MouseEvent>("click");
  const doubleTaps$ = heard<PointerEvent>("pointerdown").pipe(
    startWith(undefined),
    pairwise(),
    map(([a, b]) => b?.pointerType === "touch" && !!a && b.timeStamp - a.timeStamp < DOUBLE_TAP_MS),
    switchMap((isSecond) => (isSecond ? clicks$.pipe(filter(({ detail }) => detail > 0)) : EMPTY)),
  );
  return merge(
    clicks$.pipe(filter(({ detail }) => detail > 1)),
    doubleTaps$,
    heard<KeyboardEvent>("keydown").pipe(filter(({ key, repeat }) => repeat && key === "Enter")),
  );
}
