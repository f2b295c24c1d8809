import type { ProviderTool } from "../../types/provider";
import type { Call } from "../../shared/call-syntax";
import { fold, isKeyName, wordsOf } from "../text/words";
import { evidenceOf, type GuardContext } from "./evidence";
import { withPlainDigits } from "../text/numerals";
import { freeValues, type ArgumentValue } from "./argument-values";

const ADDRESS = /^[^\s@]+@[^\s@]+$|^\w+:\/\/\S+$/;
/** Letters with a run of digits, as in "b_7741" or "SPRING10". */
const CODE = /^(?=.*\p{L})(?=.*\d{3})[\p{L}\d_-]+$|^\p{Lu}{2,}[_-]?\d\d\w*$/u;
/** As many digits as a phone number has. */
const LONG_NUMBER = /^\+?(?:[ ()-]*\d){7,}$/;
/** Notations that look like a code, and that a model rightly writes from the person's words. */
const NOTATIONS = [
  /^\d{4}-(\d\d-\d\d|\d{4}$|[QW]\d\d?$)/, // 2027-03-05, 2026-2027, 2027-Q1
  /^\d\d-\d\d-\d{4}$|^[0-3]?\d-\p{Lu}\p{Ll}{2}-(19|20)\d\d$/u, // 05-03-2027, 5-Mar-2027
  /^(19|20)\d\d[01]\d[0-3]\d$/, // 20270305
  /^P(\d+[YMWD])*(T(\d+[HMS])+)?$/, // PT45M, a duration in ISO 8601
  /^[1-9]\d*(x\d+)+$|^\d+-?\p{L}+$/u, // 800x600, 500ml
];

export function isIdentifier({ name, value }: ArgumentValue): boolean {
  if (isKeyName(name)) return true;
  if (typeof value !== "string") return false;
  if (ADDRESS.test(value)) return true;
  return (CODE.test(value) || LONG_NUMBER.test(value)) && !NOTATIONS.some((form) => form.test(value));
}

/**
 * Runs of Latin letters and runs of digits, since people write one code with any case, spacing and punctuation.
 * Other letters stand alone, as some scripts put no space around a code.
 */
const runsOf = (text: string): string[] =>
  fold(withPlainDigits(text)).match(/\p{sc=Latin}+|\d+|[\p{L}\p{M}]/gu) ?? [];

/** Whether some whole runs in a row spell `wanted`, so that "12" is not found in "4123". */
function spells(runs: readonly string[], wanted: string): boolean {
  return runs.some((_, start) => {
    let length = 0;
    for (let at = start, run = runs[at]; run && wanted.startsWith(run, length); run = runs[++at]) {
      if ((length += run.length) === wanted.length) return true;
    }
    return false;
  });
}

/** An id, address or code in the call that neither the person nor the site has given. */
export function unseenIdentifier(
  call: Call,
  tool: ProviderTool,
  context: GuardContext,
): ArgumentValue | undefined {
  const identifiers = freeValues(call, tool).filter(isIdentifier);
  if (identifiers.length === 0) return undefined;
  // A line break in a JSON result is written with a letter, which would join the next run.
  const texts = evidenceOf(context).seen.map((text) => runsOf(text.replaceAll("\\n", " ")));
  const ownWords = wordsOf(tool.description + JSON.stringify(tool.parameters));
  return identifiers.find(({ value }) => {
    // A plain word that the tool itself offers, such as "primary", is allowed, unlike an example id.
    if (/^\p{L}+$/u.test(String(value)) && ownWords.includes(fold(String(value)))) return false;
    const wanted = runsOf(String(value).replace(/^https?:\/\//, "")).join("");
    // The international form of a phone number has up to three digits that the person need not have said.
    const forms = String(value).startsWith("+") ? [0, 1, 2, 3].map((cut) => wanted.slice(cut)) : [wanted];
    const isSeen = (form: string) =>
      texts.some((runs) => spells(runs, form) || (form !== wanted && spells(runs, `0${form}`)));
    return wanted !== "" && !forms.some(isSeen);
  });
}
