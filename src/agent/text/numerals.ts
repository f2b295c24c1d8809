const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits together, from 0 to 9. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) ?? 0;
  let place = 0;
  while (DIGIT.test(String.fromCodePoint(code - place - 1))) place++;
  return place % 10;
}

/** `text` with the digits of any script as ASCII ones. */
export const withPlainDigits = (text: string): string =>
  text.normalize("NFKC").replace(/(?![0-9])\p{Nd}/gu, (digit) => String(digitValue(digit)));

/** Digits, and what any locale puts between them. A space counts only before a group of three. */
const NUMERAL = /\d+(?:(?:[.,'’٫٬]| (?=\d{3}(?!\d)))\d+)*/g;

/** Every number that the digits in `text` could mean, without signs: "1,299" is 1299, 1.299, or 1 and 299. */
export const numbersIn = (text: string): number[] =>
  (withPlainDigits(text).match(NUMERAL) ?? []).flatMap((numeral) => {
    const groups = numeral.split(/\D/);
    if (groups.length === 1) return Number(numeral);
    return [groups.join(""), `${groups.slice(0, -1).join("")}.${groups.at(-1) ?? ""}`, ...groups].map(Number);
  });
