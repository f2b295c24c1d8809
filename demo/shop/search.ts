import { COLORS, LAMP_IDS, LAMPS, type LampId } from "./catalogue";

const CHEAPEST_FIRST = LAMP_IDS.toSorted((a, b) => LAMPS[a].dollars - LAMPS[b].dollars);

/** True of every lamp, or of the list's order, so that these words alone find them all. */
const COMMON_WORDS = `lamp light room all cheap cheapest price ${COLORS.join(" ")}`;

const wordsOf = (text: string) =>
  (text.toLowerCase().match(/\p{L}+/gu) ?? []).map((word) => word.replace(/s$/, ""));

/** The lamps that share the most words with the query, cheapest first. An empty query finds them all. */
export function findLamps(query: string): LampId[] {
  const asked = wordsOf(query);
  const scores = CHEAPEST_FIRST.map((id) => {
    const { name, kind, room, material, tags } = LAMPS[id];
    const known = wordsOf([name, kind, room, material, tags, COMMON_WORDS].join(" "));
    return asked.filter((word) => word !== "and" && known.includes(word)).length;
  });
  const best = Math.max(...scores, Math.min(asked.length, 1));
  return CHEAPEST_FIRST.filter((_, at) => scores[at] === best);
}
