import { spacedJson } from "./notation";
import type { Member, Shape } from "./shape";

/** How a value is written. A token can span its edges, so the grammar covers the text around it too. */
export interface Layout {
  readonly before: string;
  /** By default a comma or a bracket, with whatever else its token holds. */
  readonly after?: string;
  /** What every string starts with, and loses when it is read. */
  readonly pad?: string;
}

const JSON_RULES = String.raw`
key ::= "\"" characters
characters ::= ("\"" | [^"\\\x00-\x1f] characters | "\\" escape characters) (= [,}\]:)])
escape ::= ["\\/bfnrt] | "u" [0-9a-fA-F]{4}
integer ::= "-"? ("0" | [1-9] [0-9]*)
number ::= integer ("." [0-9]+)? ([eE] [+-]? [0-9] [0-9]?)?
boolean ::= "true" | "false"
map ::= "{" (entry (", " entry)*)? "}"
any ::= string | number | boolean | "null" | "[" (any (", " any)*)? "]" | map
entry ::= key ": " any`;

const ANY_ENDING = String.raw`[,)}\]] [,)}\]</\n]*`;

const literal = (text: string) => JSON.stringify(text);

/** A grammar for values of one shape, with fixed spacing, so that the model has a choice only where there is one. */
export function toEbnf(shape: Shape, { before, after, pad = "" }: Layout): string {
  const rules: string[] = [];
  const rule = (body: string) => `rule_${rules.push(`rule_${rules.length + 1} ::= ${body}`)}`;
  const quoted = (body: string) => rule(`${literal(`"${pad}`)} ${body} ${literal('"')}`);

  function expression(shape: Shape): string {
    switch (shape.kind) {
      case "literal":
        return literal(spacedJson(shape.value, pad));
      case "union":
        return rule(shape.options.map(expression).join(" | "));
      case "array": {
        const item = expression(shape.items);
        return rule(`"[" (${item} (", " ${item})*)? "]"`);
      }
      case "date":
        return quoted(`[0-9]{4} "-" [01] [0-9] "-" [0-3] [0-9]`);
      case "time":
        return quoted(`[0-2] [0-9] ":" [0-5] [0-9]`);
      case "code":
        return quoted(`[A-Z]{${shape.length}}`);
      case "object":
        return object(shape.members);
      default:
        return shape.kind;
    }
  }

  /** Members keep their order. What remains of an object differs by whether a comma must come `first` or `later`. */
  function object(members: readonly Member[]): string {
    let first = literal("}");
    let later = first;
    for (const { name, shape, required } of members.toReversed()) {
      const present = `${literal(`${JSON.stringify(name)}: `)} ${expression(shape)} ${later}`;
      first = rule(required ? present : `${present} | ${first}`);
      later = rule(required ? `", " ${present}` : `", " ${present} | ${later}`);
    }
    return rule(`"{" ${first}`);
  }

  const root = `root ::= ${literal(before)} ${expression(shape)} ${after ? literal(after) : ANY_ENDING}`;
  return [root, ...rules, `string ::= ${literal(`"${pad}`)} characters`, JSON_RULES].join("\n");
}
