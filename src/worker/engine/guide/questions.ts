import { wordsOf } from "../../../agent/words";
import type { Member } from "../grammar/shape";

/** What the guide asks when a required value was not given. */
export const questionFor = ({ name }: Member): string =>
  `What should I use for "${wordsOf(name).join(" ")}"?`;

export const isOurQuestion = (reply: string): boolean => /^What should I use for ".*"\?$/.test(reply);
