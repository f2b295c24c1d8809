import { word, type Sentence } from "./wording";

/** A provider's answers, with the English text that the contract asks for and the sentence behind it. */
export const unavailable = (sentence: Sentence) =>
  ({ state: "unavailable", reason: word(sentence), sentence }) as const;

export const needsDownload = (sentence?: Sentence, bytes?: number) =>
  ({
    state: "needs-download",
    ...(bytes && { bytes }),
    ...(sentence && { note: word(sentence), sentence }),
  }) as const;
