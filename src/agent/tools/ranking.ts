import MiniSearch from "minisearch";
import type { ToolSet } from "./tool-set";
import { keywordsOf, wordsOf } from "../text/words";

/** A description says what its tool does at the start; the rest is detail that blurs the ranking. */
const INDEXED_CHARS = 300;

function rank(names: readonly string[], toolSet: ToolSet, request: string): string[] {
  const index = new MiniSearch({ fields: ["id", "about", "inputs"], tokenize: wordsOf });
  index.addAll(
    names.map((id) => ({
      id,
      about: toolSet.describe(id).slice(0, INDEXED_CHARS),
      inputs: toolSet.inputNames(id).join(" ").slice(0, INDEXED_CHARS),
    })),
  );
  const hits = index.search(keywordsOf(request).join(" "), {
    boost: { id: 2 },
    prefix: (word) => word.length > 3,
    fuzzy: (word) => word.length > 4 && 0.25,
  });
  // MiniSearch multiplies a score by the number of words matched, which lets a sentence's small words win.
  hits.sort((a, b) => b.score / b.queryTerms.length - a.score / a.queryTerms.length);
  return [...new Set([...hits.map(({ id }) => id as string), ...names])];
}

/** A tool set's names, best first: those that the run began with, and those that have appeared since. */
export type Ranking = (toolSet: ToolSet) => { known: string[]; appeared: string[] };

/** Ranks for one user message. The first tool set is ranked once, when needed, and keeps that order. */
export function rankingFor(first: ToolSet, request: string): Ranking {
  const began = new Set(first.names);
  let order: string[] | undefined;
  return (toolSet) => {
    order ??= rank(first.names, first, request);
    const appeared = toolSet.names.filter((name) => !began.has(name));
    return { known: order, appeared: rank(appeared, toolSet, request) };
  };
}
