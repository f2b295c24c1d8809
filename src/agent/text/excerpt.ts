import { compactJson } from "../../shared/exact-json";
import { fold, keywordsOf } from "./words";

const CUT_NOTE = "\n[Cut: the rest was too long to show.]";
const GAP = " … ";
const SEARCHED_CHARS = 2_000_000;
const PASSAGE_CHARS = 240;
/** A passage is a line, a sentence or a JSON record; failing that, as much as ends between two words. */
const PASSAGE = /[^]{20,240}?(?:\n|[.!?] |。|\},)|[^]{1,240}$|[^]{1,240}[\s,]|[^]{1,240}/g;

/** A word counts for more the fewer passages hold it, so no list of common words is needed. */
function relevance(passages: readonly string[], request: string): number[] {
  const folded = passages.map(fold);
  const scores = passages.map(() => 0);
  for (const word of keywordsOf(request)) {
    // Without its ending, a plural finds its singular.
    const stem = /\d/.test(word) ? word : word.slice(0, Math.max(4, word.length - 2));
    const holders: number[] = [];
    folded.forEach((passage, at) => passage.includes(stem) && holders.push(at));
    const weight = Math.log(passages.length / holders.length) * Math.min(stem.length, 4);
    for (const at of holders) scores[at] = (scores[at] ?? 0) + weight;
  }
  // What follows a match often completes it, as a value does its heading.
  return scores.map((score, at) => score + (scores[at - 1] ?? 0) / 3);
}

/** At most `limit` characters of `whole`: what bears on `request`, then its start, and a note of the cut. */
export function excerpt(whole: string, request: string, limit: number): string {
  // Indented JSON would be cut line by line, which parts a record from its id.
  const text = whole.length > limit ? compactJson(whole) : whole;
  if (text.length <= limit) return text;
  const passages = text.slice(0, SEARCHED_CHARS).replace(CUT_NOTE, "").match(PASSAGE) ?? [];
  const scores = relevance(passages, request);
  const best = passages
    .map((passage, at) => ({ passage, at, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score);
  // The start of a text usually says what the rest is, so it is kept wherever there is room for both.
  if (limit > 3 * PASSAGE_CHARS)
    best.unshift(
      ...best.splice(
        best.findIndex(({ at }) => at === 0),
        1,
      ),
    );

  let room = limit - CUT_NOTE.length;
  const kept: typeof best = [];
  for (const each of best) {
    room -= GAP.length;
    if (each.passage.length > room && kept.length > 0) break;
    kept.push({ ...each, passage: each.passage.slice(0, room) });
    room -= each.passage.length;
  }
  const joined = kept
    .sort((a, b) => a.at - b.at)
    .map(({ passage, at }, index) => (at === (kept[index - 1]?.at ?? -1) + 1 ? passage : GAP + passage));
  return joined.join("").trim().toWellFormed() + CUT_NOTE;
}
