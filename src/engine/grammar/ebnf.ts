import { spacedJson } from "../spaced-json";
import type { Property, Shape } from "../../shared/schema-shape";

const JSON_RULES = String.raw`
string ::= "\"" characters
characters ::= ("\"" | [^"\\\x00-\x1f] characters | "\\" escape characters) (= [,}\]:])
escape ::= ["\\/bfnrt] | "u" [0-9a-fA-F]{4}
number ::= "-"? ("0" | [1-9] [0-9]*) ("." [0-9]+)? ([eE] [+-]? [0-9] [0-9]?)?
boolean ::= "true" | "false"
map ::= "{" (entry (", " entry)*)? "}"
any ::= string | number | boolean | "null" | "[" (any (", " any)*)? "]" | map
entry ::= string ": " any`;

const literal = (text: string) => JSON.stringify(text);

/**
 * A grammar for values of one shape, with fixed spacing, so that the model has a choice only where there is one.
 * A token can span a value's edges, so the grammar also covers the space before it, and one of `endings` after it.
 *
 * xgrammar's own `compileJSONSchema` (0.1.27) does not serve: it covers the value alone, enforces bounds (see
 * `Shape`), and fixes the order of optional properties, so a model that writes a later one first loses the earlier.
 */
export function toEbnf(shape: Shape, endings: readonly string[]): string {
  const rules: string[] = [];
  const rule = (body: string) => `rule_${rules.push(`rule_${rules.length + 1} ::= ${body}`)}`;
  const quoted = (body: string) => rule(`${literal('"')} ${body} ${literal('"')}`);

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
      case "integer":
        return "number";
      case "date":
        return quoted(`[0-9]{4} "-" [01] [0-9] "-" [0-3] [0-9]`);
      case "time":
        return quoted(`[0-9]{2} ":" [0-9]{2}`);
      case "code":
        return quoted(`[A-Z]{${shape.length}}`);
      case "object":
        return object(shape.properties);
      default:
        return shape.kind;
    }
  }

  /** Required properties keep their order. Optional ones may stand anywhere among them. */
  function object(properties: readonly Property[]): string {
    const entry = ({ name, shape }: Property) =>
      `${literal(`${JSON.stringify(name)}: `)} ${expression(shape)}`;
    const required = properties.filter((property) => property.required).map(entry);
    const optional = properties.filter((property) => !property.required).map(entry);
    if (optional.length === 0) return rule(`"{" ${required.join(' ", " ')} "}"`);
    const one = rule(optional.join(" | "));
    const more = `(", " ${one})*`;
    if (required.length === 0) return rule(`"{" (${one} ${more})? "}"`);
    return rule(`"{" (${one} ", ")* ${required.join(` ${more} ", " `)} ${more} "}"`);
  }

  const root = `root ::= " " ${expression(shape)} (${endings.map(literal).join(" | ")})`;
  return [root, ...rules, JSON_RULES].join("\n");
}
