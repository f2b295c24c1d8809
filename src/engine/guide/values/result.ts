import { excerpt } from "../../../agent/excerpt";
import type { Brief } from "./brief";

const RESULT_CHARS = 400;

/** The part of the last result that the model has to see: an error to mend, or the records to choose between. */
export function resultToShow({ situation, option }: Brief): string | undefined {
  const last = situation.attempts.at(-1);
  const isTied = [...option.references.values()].some(({ values }) => values.length > 1);
  return last && (last.failed || isTied) ? excerpt(last.result, situation.request, RESULT_CHARS) : undefined;
}
