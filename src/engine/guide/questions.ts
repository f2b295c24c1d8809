import { wordsOf } from "../../agent/words";
import type { Member } from "../grammar/shape";

/** What the guide asks when a required value was not given. */
export const questionFor = ({ name }: Member): string =>
  `What should I use for "${wordsOf(name).join(" ")}"?`;

const QUESTION = /(^|\n)What should I use for ".*"\?$/;
const BACKING_OUT =
  /\?\s*$|^\W*(no|nope|nothing|never ?mind|forget|cancel|stop|skip|leave it|(i )?don.?t|actually)\b/i;

/** Whether `typed` gives the value that `reply` asked for. */
export const isAnswer = (reply: string, typed: string): boolean =>
  QUESTION.test(reply) && !BACKING_OUT.test(typed);
