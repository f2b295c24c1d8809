import type { ProviderTool } from "../../types/provider";
import type { Call } from "../markup";
import { fold, wordsOf } from "../words";
import { evidenceOf, type Context } from "./evidence";
import { withPlainDigits } from "./numerals";
import { freeValues, type Value } from "./values";

/** How programmers end the name of a property that holds a record's key, whatever language the site is in. */
const KEY_NAME = /^(uu|gu)?ids?$|^(sku|slug|ref)s?$/;

const ADDRESS = /^[^\s@]+@[^\s@]+$|^\w+:\/\/\S+$/;
/** Letters with a run of digits, as in "b_7741" or "SPRING10", or as many digits as a phone number has. */
const CODE = /^(?=.*\p{L})(?=.*\d{3})[\p{L}\d_-]+$|^\p{Lu}{2,}[_-]?\d\d\w*$|^\+?(?:[ ()-]*\d){7,}$/u;
/** A model rightly rewrites these from the person's words: dates, ranges of years, and an amount with its unit. */
const REWRITTEN = /^\d{4}-(\d\d-\d\d|\d{4}$)|^\d\d-\d\d-\d{4}$|^\d+-?\p{L}+$/u;

export function isIdentifier({ name, value }: Value): boolean {
  if (KEY_NAME.test(wordsOf(name).at(-1) ?? "")) return true;
  return typeof value === "string" && (ADDRESS.test(value) || (CODE.test(value) && !REWRITTEN.test(value)));
}

/** Runs of letters and runs of digits. People write one code with any case, spacing and punctuation. */
const runsOf = (text: string): string[] => fold(withPlainDigits(text)).match(/[\p{L}\p{M}]+|\d+/gu) ?? [];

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
export function unseenIdentifier(call: Call, tool: ProviderTool, context: Context): Value | undefined {
  const identifiers = freeValues(call, tool).filter(isIdentifier);
  if (identifiers.length === 0) return undefined;
  // A line break in a JSON result is written with a letter, which would join the next run.
  const texts = evidenceOf(context).seen.map((text) => runsOf(text.replaceAll("\\n", " ")));
  return identifiers.find(({ value }) => {
    const wanted = runsOf(String(value).replace(/^https?:\/\//, "")).join("");
    return wanted !== "" && !texts.some((runs) => spells(runs, wanted));
  });
}
