import { ends } from "../../shared/ends";

/** Scripts that put no space between words. Only they need the segmenter, which is slow. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;

let segmenter: Intl.Segmenter | undefined;

/** Removes case and accents. The marks of other scripts are letters in their own right, and stay. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize()
    .toLowerCase();

function segment(run: string): string[] {
  if (!UNSPACED.test(run)) return [run];
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return Array.from(segmenter.segment(run), (word) => word.segment);
}

/** The folded words of a sentence in any language, or of a name in snake, camel or dotted style. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(?=\p{Lu})|(\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, "$& ");
  return (fold(spaced).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap(segment);
}

/** What a request is about. A pasted page would be slow to search by, so only its two ends count. */
export const keywordsOf = (request: string): string[] => [...new Set(wordsOf(ends(request, 600)))];

/** Two forms of one word, such as "delete" and "deleting". */
export const sameStem = (a: string, b: string): boolean =>
  a === b ||
  (Math.min(a.length, b.length) > 3 && (a.startsWith(b.slice(0, 5)) || b.startsWith(a.slice(0, 5))));

/** How programmers end the name of a property that holds a record's key, whatever language the site is in. */
const KEY_NAME = /^(uu|gu)?ids?$|^(sku|slug|ref)s?$/;

export const isKeyName = (name: string): boolean => KEY_NAME.test(wordsOf(name).at(-1) ?? "");
