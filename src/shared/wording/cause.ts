import { WordedError, type Sentence } from ".";
import { messageOf } from "../errors";

/** What went wrong, as a value for a larger sentence: with its code if it has one, so that it is translated too. */
export const causeOf = (error: unknown): Sentence | string =>
  error instanceof WordedError ? error.sentence : messageOf(error);

/** An error's own sentence. One that has none becomes the `{detail}` of `code`. */
export const sentenceOf = (error: unknown, code: Sentence["code"]): Sentence =>
  error instanceof WordedError ? error.sentence : { code, values: { detail: messageOf(error) } };
