import { defer, EMPTY, filter, fromEvent, merge } from "rxjs";

/** The page has come back from the back/forward cache. Other pages may have added to the chat since, or cleared it. */
export const pageReturns$ = defer(() => fromEvent<PageTransitionEvent>(window, "pageshow")).pipe(
  filter(({ persisted }) => persisted),
);

/** A single-page app has gone to another view. Without the Navigation API, only Back and Forward can be heard. */
export const viewChanges$ = defer(() => {
  const { navigation } = globalThis as { navigation?: EventTarget };
  const entries$ = navigation
    ? fromEvent<NavigationCurrentEntryChangeEvent>(navigation, "currententrychange")
    : EMPTY;
  return merge(
    fromEvent(window, "popstate"),
    entries$.pipe(filter(({ navigationType }) => navigationType === "push")),
  );
});
