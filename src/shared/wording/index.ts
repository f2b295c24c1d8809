import { CHAT } from "../../types/sentences/chat";
import { REPLIES } from "../../types/sentences/replies";
import { STATUS } from "../../types/sentences/status";
import type { Sentence, Values, Wording } from "../../types/wording";

export type * from "../../types/wording";

/** Every sentence that the library shows a visitor, by its code. `{name}` marks where a value goes. */
export const ENGLISH = { ...REPLIES, ...STATUS, ...CHAT };

export const fill = (template: string, values: Values = {}, wording?: Wording): string =>
  template.replace(/\{(\w+)\}/g, (mark, name: string) => {
    const value = values[name] ?? mark;
    return typeof value === "object" ? word(value, wording) : String(value);
  });

export const word = ({ code, values }: Sentence, wording?: Wording): string =>
  fill(wording?.[code] ?? ENGLISH[code], values, wording);

/** A failure that a visitor will read. Its `message` is the English sentence. */
export class WordedError extends Error {
  constructor(
    readonly sentence: Sentence,
    options?: ErrorOptions,
  ) {
    super(word(sentence), options);
  }
}

export const currentWording = (wording?: Wording | (() => Wording)): Wording | undefined =>
  typeof wording === "function" ? wording() : wording;
