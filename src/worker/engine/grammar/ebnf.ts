import { JSON_OBJECT, spacedJson, writeKey, type Notation } from "./notation";
import type { Member, Shape } from "./shape";

/** How a call's arguments are written. A token can span their edges, so the grammar covers the text around them too. */
export interface Layout {
  readonly before: string;
  readonly notation: Notation;
  readonly after: readonly string[];
}

const JSON_RULES = String.raw`
key ::= "\"" characters
characters ::= ("\"" | [^"\\\x00-\x1f] characters | "\\" escape characters) (= [,}\]:)=])
escape ::= ["\\/bfnrt] | "u" [0-9a-fA-F]{4}
integer ::= "-"? ("0" | [1-9] [0-9]*)
number ::= integer ("." [0-9]+)? ([eE] [+-]? [0-9] [0-9]?)?
boolean ::= "true" | "false"
any ::= string | number | boolean | "null" | "[" (any (", " any)*)? "]" | "{" (entry (", " entry)*)? "}"
entry ::= key ": " any`;

const literal = (text: string) => JSON.stringify(text);

/** A grammar for arguments of one shape, with fixed spacing, so that the model has a choice only where there is one. */
export function toEbnf(shape: Shape, { before, notation, after }: Layout): string {
  const { pad } = notation;
  const rules: string[] = [];
  const rule = (body: string) => `rule_${rules.push(`rule_${rules.length + 1} ::= ${body}`)}`;

  function expression(shape: Shape, notation = JSON_OBJECT): string {
    switch (shape.kind) {
      case "literal":
        return literal(spacedJson(shape.value, pad));
      case "union":
        return rule(shape.options.map((option) => expression(option, notation)).join(" | "));
      case "array": {
        const item = expression(shape.items);
        return rule(`"[" (${item} (", " ${item})*)? "]"`);
      }
      case "date":
        return rule(`${literal(`"${pad}`)} [0-9]{4} "-" [01] [0-9] "-" [0-3] [0-9] ${literal('"')}`);
      case "map": {
        const entry = `key ${literal(notation.assign)} any`;
        return rule(`${literal(notation.open)} (${entry} (", " ${entry})*)? ${literal(notation.close)}`);
      }
      case "object":
        return object(shape.members, notation);
      default:
        return shape.kind;
    }
  }

  /** Members keep their order. What remains of an object differs by whether a comma must come `first` or `later`. */
  function object(members: readonly Member[], notation: Notation): string {
    let first = literal(notation.close);
    let later = first;
    for (const { name, shape, required } of members.toReversed()) {
      const present = `${literal(writeKey(name, notation))} ${expression(shape)} ${later}`;
      first = rule(required ? present : `${present} | ${first}`);
      later = rule(required ? `", " ${present}` : `", " ${present} | ${later}`);
    }
    return rule(`${literal(notation.open)} ${first}`);
  }

  const root = `root ::= ${literal(before)} ${expression(shape, notation)} (${after.map(literal).join(" | ")})`;
  return [root, ...rules, `string ::= ${literal(`"${pad}`)} characters`, JSON_RULES].join("\n");
}
