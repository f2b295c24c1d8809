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
import { messageOf } from "../../shared/errors";
import { WordedError } from "../../shared/wording";
import type { ProviderAvailability } from "../../types/provider";
import { unavailable } from "../../shared/availability";
import type { ProviderPort } from "../provider-port";

const CHECK_TIMEOUT_MS = 10_000;
const PREFERENCE = ["available", "cached", "downloading", "needs-download"];

/** The engine to use, which is absent when none can run. */
export interface Found {
  readonly engine?: ProviderPort;
  readonly availability: ProviderAvailability;
  /** What every engine said, when none can run. */
  readonly answers?: readonly Answer[];
  /** The engine whose models to offer, when that is not `engine`. */
  readonly picker?: ProviderPort;
}

export type Answer = Required<Pick<Found, "engine" | "availability">>;

const refusalFor = (cause: unknown) =>
  cause instanceof WordedError
    ? unavailable(cause.sentence)
    : ({ state: "unavailable", reason: messageOf(cause) } as const);

const readiness = (availability: ProviderAvailability) =>
  availability.state === "needs-download" && availability.cached ? "cached" : availability.state;

export const isCached = (found: Found | undefined): boolean =>
  found !== undefined && readiness(found.availability) === "cached";

/** Another size or note is another offer, which needs its own consent. */
export const alike = (a: Found | undefined, b: Found | undefined): boolean =>
  a?.engine === b?.engine && JSON.stringify(a?.availability) === JSON.stringify(b?.availability);

/** Always answers: a check that throws, hangs or makes no sense counts as unavailable. */
export const availabilityOf = ({ availability$, provider }: ProviderPort): Observable<ProviderAvailability> =>
  availability$.pipe(
    timeout({
      first: CHECK_TIMEOUT_MS,
      with: () => of(unavailable({ code: "status.no-answer", values: { label: provider.label } })),
    }),
    first(({ state }) => state === "unavailable" || PREFERENCE.includes(state), {
      state: "unavailable",
      reason: "",
    } as const),
    catchError((cause: unknown) => of(refusalFor(cause))),
  );

const isRemote = (answer?: Answer) => answer?.engine.provider.onDevice === false;
const canRun = (answer?: Answer) => answer && answer.availability.state !== "unavailable";

/** The choice, or nothing while an answer that is still out could change it. */
function choose(answers: readonly (Answer | undefined)[]): Found | undefined {
  // A server is always ready, and would otherwise win over a model that only needs its download.
  const eligible = answers.filter((answer, at) => !isRemote(answer) || !answers.slice(0, at).some(canRun));
  const decisive = eligible.findIndex((answer) => !answer || answer.availability.state === "available");
  const best =
    decisive >= 0
      ? eligible[decisive]
      : PREFERENCE.flatMap((wanted) =>
          eligible.filter((each) => each && readiness(each.availability) === wanted),
        )[0];
  if (best ? !isRemote(best) : decisive >= 0) return best;

  // The model that is selected may be too large, and another of that engine's may fit.
  const given = answers.filter((answer) => answer !== undefined);
  const picker = given.find(({ engine }) => "models" in engine.provider)?.engine;
  if (best) return { ...best, picker };
  const availability = given[0]?.availability;
  const hasReason = availability?.state === "unavailable" && availability.reason;
  return {
    availability: hasReason ? availability : unavailable({ code: "status.no-provider" }),
    answers: given,
    picker,
  };
}

export const detect = (engines: readonly ProviderPort[]): Observable<Found> =>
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
