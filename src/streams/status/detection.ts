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

/** What one provider said of itself. */
export interface ProviderCheck {
  readonly port: ProviderPort;
  readonly availability: ProviderAvailability;
}

/** The result of a detection. */
export interface Detected {
  /** The provider to use. Absent when none can run. */
  readonly port?: ProviderPort;
  readonly availability: ProviderAvailability;
  /** What every provider said, when none can run. */
  readonly checks?: readonly ProviderCheck[];
  /** The provider whose models to offer, when that is not `port`. */
  readonly picker?: ProviderPort;
}

const unavailableFor = (cause: unknown) =>
  cause instanceof WordedError
    ? unavailable(cause.sentence)
    : ({ state: "unavailable", reason: messageOf(cause) } as const);

const readiness = (availability: ProviderAvailability) =>
  availability.state === "needs-download" && availability.cached ? "cached" : availability.state;

/** The model is stored, and only has to be loaded. */
export const isCached = (detected?: Detected): boolean =>
  !!detected && readiness(detected.availability) === "cached";

export const isReady = (detected?: Detected): boolean =>
  detected?.availability.state === "available" || isCached(detected);

/** The page died the last time that it used the stored model. */
export const isInterrupted = (detected?: Detected): boolean =>
  detected?.availability.state === "needs-download" && detected.availability.interrupted === true;

/** Same provider and same availability. A download of another size is another offer, and needs its own consent. */
export const isSameOffer = (a?: Detected, b?: Detected): boolean =>
  a?.port === b?.port && JSON.stringify(a?.availability) === JSON.stringify(b?.availability);

/** Emits once. A check that throws, hangs or makes no sense counts as unavailable. */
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
    catchError((cause: unknown) => of(unavailableFor(cause))),
  );

const isRemote = (check?: ProviderCheck) => check?.port.provider.onDevice === false;
const isUsable = (check?: ProviderCheck) => check && check.availability.state !== "unavailable";

/** Picks a provider, or returns nothing while a check that is still pending could change the pick. */
function chooseProvider(checks: readonly (ProviderCheck | undefined)[]): Detected | undefined {
  // A server is always ready, and would otherwise win over a model that only needs its download.
  const eligible = checks.filter((check, at) => !isRemote(check) || !checks.slice(0, at).some(isUsable));
  const decisive = eligible.findIndex((check) => !check || check.availability.state === "available");
  const best =
    decisive >= 0
      ? eligible[decisive]
      : PREFERENCE.flatMap((wanted) =>
          eligible.filter((each) => each && readiness(each.availability) === wanted),
        )[0];
  if (best ? !isRemote(best) : decisive >= 0) return best;

  // No local provider can run. Its selected model may only be too large, so its other models stay on offer.
  const finished = checks.filter((check) => check !== undefined);
  const picker = finished.find(({ port }) => "models" in port.provider)?.port;
  if (best) return { ...best, picker };
  const availability = finished[0]?.availability;
  const hasReason = availability?.state === "unavailable" && availability.reason;
  return {
    availability: hasReason ? availability : unavailable({ code: "status.no-provider" }),
    checks: finished,
    picker,
  };
}

/** Checks all providers at once, and emits as soon as the best of them is known. */
export const detect = (ports: readonly ProviderPort[]): Observable<Detected> =>
  combineLatest(
    ports.map((port) =>
      availabilityOf(port).pipe(
        map((availability) => ({ port, availability })),
        startWith(undefined),
      ),
    ),
  ).pipe(
    map(chooseProvider),
    filter((detected) => detected !== undefined),
    take(1),
  );
