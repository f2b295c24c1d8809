import { wordsOf } from "../../agent/words";
import { momentsIn } from "./calendar";
import { figuresIn, inFigures } from "./figures";

/** Where a mention stands. */
export interface Place {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Something in a text that a call could take as a value. */
export interface Mention {
  readonly kind: "date" | "time" | "number" | "email" | "name";
  /** The values that it can stand for, likeliest first: "5%" is 0.05 or 5. */
  readonly readings: readonly (string | number)[];
  readonly place: Place;
  readonly isPercent?: boolean;
  /** For a length of time. */
  readonly seconds?: number;
  /** Whether a call can pass it over, as it can "today". */
  readonly faint?: boolean;
  /** Whether it is a piece of a date or a time, which only a member named for such a piece should take. */
  readonly piece?: boolean;
}

const LONGEST_READ = 2000;
const DOTTED_THOUSANDS = /(?<=\b[1-9]\d{0,2})\.(?=\d{3}\b)/g;
const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
/** Words in quotes, or capitalised ones that do not merely begin a sentence. */
const NAME =
  /(?<![\p{L}\d])["“'‘]([^"“”'‘’\n]{2,80})["”'’](?![\p{L}\d])|(?<=[\p{Ll}\d,:] |\b\p{Lu}+ )(\p{Lu}[\p{L}\d&-]+(?: \d*\p{Lu}[\p{L}\d&-]*)*)|^(\p{Lu}\p{Ll}+)(?=(?:,| and) \p{Lu}\p{Ll})/gu;

const placeOf = ({ input: text, index: start, 0: found }: RegExpExecArray): Place => ({
  text,
  start,
  end: start + found.length,
});

export const wordsIn = ({ place }: Mention): string[] => wordsOf(place.text.slice(place.start, place.end));

/** The dates and times of a request as programs write them, for a member that does not say which form it takes. */
export function timestampsOf(mentions: readonly Mention[]): string {
  const [dates, times] = ["date", "time"].map((kind) =>
    mentions.flatMap((each) => (each.kind === kind ? each.readings : [])),
  );
  return [
    ...dates!,
    ...times!,
    ...dates!.slice(0, 4).flatMap((date) => times!.slice(0, 4).map((time) => `${date}T${time}:00Z`)),
  ].join(" ");
}

/** `foreign` has dates looked for in other languages than English too. */
export function mentionsIn(whole: string, foreign = false): Mention[] {
  const text = inFigures(whole.slice(-LONGEST_READ).replace(DOTTED_THOUSANDS, foreign ? "," : "."));
  const emails = [...text.matchAll(EMAIL)].map((found): Mention => ({
    kind: "email",
    readings: [found[0]],
    place: placeOf(found),
  }));
  const names = [...text.matchAll(NAME)].map((found): Mention => ({
    kind: "name",
    readings: [found.findLast(Boolean)!],
    place: placeOf(found),
  }));
  const moments = momentsIn(text, foreign);
  const isIn = (others: readonly Mention[], { place: { start } }: Mention) =>
    others.some(({ place, faint }) => !faint && start >= place.start && start < place.end);
  return [
    ...moments,
    ...emails,
    ...figuresIn(text).flatMap((figure) =>
      isIn(emails, figure) ? [] : { ...figure, piece: isIn(moments, figure) },
    ),
    ...names.filter((name) => !isIn([...moments, ...emails], name)),
  ];
}
