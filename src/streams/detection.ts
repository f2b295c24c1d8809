import {
  catchError,
  combineLatest,
  filter,
  first,
  map,
  of,
  startWith,
  take,
  timeout,
  type Observable,
} from "rxjs";
import { messageOf } from "../agent/errors";
import type { ProviderAvailability } from "../types/provider";
import type { Engine } from "./engine";

const CHECK_TIMEOUT_MS = 10_000;
const PREFERENCE = ["available", "cached", "downloading", "needs-download"];

/** The engine to use, which is absent when none can run. */
export interface Found {
  readonly engine?: Engine;
  readonly availability: ProviderAvailability;
}

const readiness = (availability: ProviderAvailability) =>
  availability.state === "needs-download" && availability.cached ? "cached" : availability.state;

export const isCached = (found: Found | undefined): boolean =>
  found !== undefined && readiness(found.availability) === "cached";

/** Another size or note is another offer, which needs its own consent. */
export const alike = (a: Found | undefined, b: Found | undefined): boolean =>
  a?.engine === b?.engine && JSON.stringify(a?.availability) === JSON.stringify(b?.availability);

/** Always answers: a check that throws, hangs or makes no sense counts as unavailable. */
export const availabilityOf = ({ availability$, provider }: Engine): Observable<ProviderAvailability> =>
  availability$.pipe(
    timeout({
      first: CHECK_TIMEOUT_MS,
      with: () => of({ state: "unavailable", reason: `${provider.label} did not answer.` } as const),
    }),
    first(({ state }) => state === "unavailable" || PREFERENCE.includes(state), {
      state: "unavailable",
      reason: "",
    } as const),
    catchError((cause: unknown) => of({ state: "unavailable", reason: messageOf(cause) } as const)),
  );

/** The choice, or nothing while an answer that is still out could change it. */
function choose(answers: readonly (Found | undefined)[]): Found | undefined {
  const decisive = answers.findIndex((answer) => !answer || answer.availability.state === "available");
  if (decisive >= 0) return answers[decisive];
  for (const wanted of PREFERENCE) {
    const found = answers.find((answer) => answer && readiness(answer.availability) === wanted);
    if (found) return found;
  }
  const availability = answers[0]?.availability;
  const reason = availability?.state === "unavailable" && availability.reason;
  return {
    availability: { state: "unavailable", reason: reason || "No on-device model can run in this browser." },
  };
}

export const detect = (engines: readonly Engine[]): Observable<Found> =>
  combineLatest(
    engines.map((engine) =>
      availabilityOf(engine).pipe(
        map((availability) => ({ engine, availability })),
        startWith(undefined),
      ),
    ),
  ).pipe(
    map(choose),
    filter((found) => found !== undefined),
    take(1),
  );
