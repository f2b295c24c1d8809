import { excerpt } from "../../../../agent/excerpt";
import type { Brief } from "./brief";

const RESULT_CHARS = 400;

/** The part of the last result that a call's values depend on. Ids mostly need none, since they are picked from records. */
export function resultToShow({ situation, option: { profile, references } }: Brief): string | undefined {
  const last = situation.attempts.at(-1);
  const needsEmail = profile.slots.some(({ required, kind }) => required && kind === "email");
  const isTied = [...references.values()].some(({ values }) => values.length > 1);
  return last && (last.failed || needsEmail || isTied)
    ? excerpt(last.result, situation.request, RESULT_CHARS)
    : undefined;
}
