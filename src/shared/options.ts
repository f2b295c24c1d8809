import { isRecord } from "./errors";

/** Unless `valid`, throws an error that names the option, what was expected and what was given. */
export function check(name: string, value: unknown, valid: boolean, expected: string): void {
  if (valid) return;
  const shown = typeof value === "number" ? String(value) : JSON.stringify(value);
  throw new TypeError(`${name} must be ${expected}, but it is ${shown}.`);
}

/** Throws if `options` is no object, or sets a name that `owner` does not know, such as a misspelt one. */
export function checkNames(owner: string, options: unknown, known: readonly string[]): void {
  check(`The options of ${owner}`, options, isRecord(options), "an object");
  const [unknown] =
    Object.entries(options as object).find(([name, value]) => value !== undefined && !known.includes(name)) ??
    [];
  if (unknown !== undefined)
    throw new TypeError(`${owner} has no option ${JSON.stringify(unknown)}. It takes ${known.join(", ")}.`);
}

/** What an option must be, in words, and the test for that. */
type Rule = [expected: string, isValid: (value: unknown) => boolean];
export type Rules<Options> = Record<keyof Options, Rule>;

export const isText = (value: unknown) => typeof value === "string" && value.trim() !== "";

export const COUNT: Rule = [
  "a whole number of 1 or more",
  (value) => Number.isInteger(value) && Number(value) > 0,
];

/** Throws for an option that has no rule, or breaks it. Every option may be left out. */
export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  rules: Rules<Options>,
): void {
  const names = Object.keys(rules) as (keyof Options & string)[];
  checkNames(owner, options, names);
  for (const name of names) {
    const [expected, isValid] = rules[name];
    check(name, options[name], options[name] === undefined || isValid(options[name]), expected);
  }
}
