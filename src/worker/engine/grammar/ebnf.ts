import { spacedJson } from "../json";
import type { Member, Shape } from "./shape";

/** The text around a call's arguments. A token can span their edges, so the grammar covers it too. */
export interface Surround {
  readonly before: string;
  readonly after: readonly string[];
}

const JSON_RULES = String.raw`
string ::= "\"" characters
characters ::= ("\"" | [^"\\\x00-\x1f] characters | "\\" escape characters) (= [,}\]:])
escape ::= ["\\/bfnrt] | "u" [0-9a-fA-F]{4}
integer ::= "-"? ("0" | [1-9] [0-9]*)
number ::= integer ("." [0-9]+)? ([eE] [+-]? [0-9] [0-9]?)?
boolean ::= "true" | "false"
any ::= string | number | boolean | "null" | map | "[" (any (", " any)*)? "]"
map ::= "{" (string ": " any (", " string ": " any)*)? "}"`;

const literal = (text: string) => JSON.stringify(text);

/** A grammar for JSON of one shape, with fixed spacing, so that the model has a choice only where there is one. */
export function toEbnf(shape: Shape, { before, after }: Surround): string {
  const rules: string[] = [];
  const rule = (body: string) => `rule_${rules.push(`rule_${rules.length + 1} ::= ${body}`)}`;

  function expression(shape: Shape): string {
    switch (shape.kind) {
      case "literal":
        return literal(spacedJson(shape.value));
      case "union":
        return rule(shape.options.map(expression).join(" | "));
      case "array": {
        const item = expression(shape.items);
        return rule(`"[" (${item} (", " ${item})*)? "]"`);
      }
      case "object":
        return rule(`"{" ${shape.members.reduceRight(prepend, { first: '"}"', later: '"}"' }).first}`);
      default:
        return shape.kind;
    }
  }

  /** Members keep their order. What remains of an object differs by whether a comma must come first. */
  function prepend(rest: { first: string; later: string }, { name, shape, required }: Member) {
    const present = `${literal(`${JSON.stringify(name)}: `)} ${expression(shape)} ${rest.later}`;
    return {
      first: rule(required ? present : `${present} | ${rest.first}`),
      later: rule(required ? `", " ${present}` : `", " ${present} | ${rest.later}`),
    };
  }

  const root = `root ::= ${literal(before)} ${expression(shape)} (${after.map(literal).join(" | ")})`;
  return [root, ...rules, JSON_RULES].join("\n");
}
