import { CHAT } from "./chat";
import { REPLIES } from "./replies";
import { STATUS } from "./status";

/** Every sentence that the library shows a visitor, by its code. `{name}` marks where a value goes. */
export const ENGLISH = { ...REPLIES, ...STATUS, ...CHAT };

export type SentenceCode = keyof typeof ENGLISH;
/** Sentences that take the place of the English ones. */
export type Wording = Readonly<Partial<Record<SentenceCode, string>>>;
/** What goes into a sentence. A value that is itself a sentence is put into the same language. */
export type Values = Readonly<Record<string, string | number | Sentence>>;

/** A sentence before it is put into a language. It is plain data, so it can cross from the worker. */
export interface Sentence {
  readonly code: SentenceCode;
  readonly values?: Values;
}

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
