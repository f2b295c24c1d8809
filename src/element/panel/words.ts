import { fill, word, type Sentence, type Values } from "../../shared/wording";
import { textOf, type Language, type UiCode } from "../wording";

/** Everything that a template needs in order to write for the visitor. */
export interface Words extends Language {
  readonly say: (code: UiCode, values?: Values) => string;
  /** Words a sentence of the library's. A provider of the site's own gives only `text`. */
  readonly reword: (sentence: Sentence | undefined, text?: string) => string | undefined;
}

export const wordsOf = (language: Language): Words => ({
  ...language,
  say: (code, values) => fill(textOf(language, code), values),
  reword: (sentence, text) => (sentence ? word(sentence, language.table) : text),
});
