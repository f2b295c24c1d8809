import type { CHAT } from "./sentences/chat";
import type { REPLIES } from "./sentences/replies";
import type { STATUS } from "./sentences/status";

export type SentenceCode = keyof (typeof REPLIES & typeof STATUS & typeof CHAT);
/** Sentences that take the place of the English ones. */
export type Wording = Readonly<Partial<Record<SentenceCode, string>>>;
/** What goes into a sentence. A value that is itself a sentence is put into the same language. */
export type Values = Readonly<Record<string, string | number | Sentence>>;

/** A sentence before it is put into a language. It is plain data, so it can cross from the worker. */
export interface Sentence {
  readonly code: SentenceCode;
  readonly values?: Values;
}
