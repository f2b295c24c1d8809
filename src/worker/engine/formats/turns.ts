import type { Turn } from "../vocabulary";

/** Joins turns in a row from one speaker, as many templates insist that speakers alternate. */
export function alternating(turns: readonly Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === turn.role)
      joined[joined.length - 1] = { ...last, content: `${last.content}\n${turn.content}` };
    else joined.push(turn);
  }
  return joined;
}
