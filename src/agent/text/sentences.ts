/** The question marks of every script that has one. Greek's is a semicolon's twin, so it counts only after Greek. Armenian's stands inside a word. */
const QUESTION = /(?:[?？؟፧]|\p{sc=Grek}[;\u037e])\P{L}*$|՞/u;

export const isQuestion = (sentence: string): boolean => QUESTION.test(sentence);

/** Each sentence keeps the space that follows it, so joining them gives the text back. */
export function sentencesOf(text: string): string[] {
  const segments = new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text);
  return Array.from(segments, ({ segment }) => segment);
}
