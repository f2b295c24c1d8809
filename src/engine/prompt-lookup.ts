const LONGEST_MATCH = 4;

/**
 * Prompt-lookup decoding: drafts the tokens that followed the latest earlier match of the last few, since values and
 * answers are often copied from the prompt. A wrong token costs a seventh of a pass, so a draft is as long as its match.
 */
export function lookUpDraft(tokens: readonly number[]): number[] {
  const last = tokens.length - 1;
  let best = { end: last, matched: 0 };
  for (let end = last - 1; end >= 0 && best.matched < LONGEST_MATCH; end--) {
    let matched = 0;
    while (matched < LONGEST_MATCH && tokens[end - matched] === tokens[last - matched]) matched++;
    if (matched > best.matched) best = { end, matched };
  }
  return tokens.slice(best.end + 1, best.end + 1 + best.matched);
}
