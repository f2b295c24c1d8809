import { wordsOf } from "../../agent/words";

const namesOf = (type: Intl.DisplayNamesType) => new Intl.DisplayNames("en", { type, fallback: "none" });

const REGIONS = namesOf("region");
const STANDARDS = [
  { form: /^[a-z]{2}(?=(-[A-Z]{2})?$)/, names: namesOf("language") },
  { form: /^[A-Z]{2}$/, names: REGIONS },
  { form: /^[A-Z]{3}$/, names: namesOf("currency") },
];

/** The ways to say a choice, each as its words. The code of a language, a country or a currency is also said by name. */
export function sayingsOf(choice: unknown): string[][] {
  const code = String(choice);
  const standard = STANDARDS.find(({ form }) => form.test(code));
  const name = standard?.names.of(standard.form.exec(code)![0]);
  // The two letters of such a code are often a word, as "it" is.
  const isSayable = name ? /^[A-Z]{3}$/.test(code) : code.length > 1 || typeof choice === "number";
  return [...(isSayable ? [code] : []), ...(name ? [name] : [])].map(wordsOf);
}

const LETTERS = Array.from({ length: 26 }, (_, at) => String.fromCharCode(65 + at));

/** The current two-letter codes of the countries that `words` name. */
export function countriesIn(words: readonly string[]): string[] {
  const said = ` ${words.join(" ")} `;
  const named = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter((code) => {
    const name = REGIONS.of(code);
    return name && said.includes(` ${wordsOf(name).join(" ")} `);
  });
  return [...new Set(named.map((code) => new Intl.Locale(`und-${code}`).region!))];
}
