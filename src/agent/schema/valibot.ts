import type { JsonSchema } from "../../types/widget";

/** A Valibot schema, or a step of its pipe. Both are plain data. */
export interface Valibot {
  readonly kind: string;
  readonly type: string;
  readonly pipe?: readonly Valibot[];
  readonly entries?: Record<string, Valibot>;
  readonly wrapped?: Valibot;
  readonly item?: Valibot;
  readonly items?: readonly Valibot[];
  readonly value?: Valibot;
  readonly options?: readonly unknown[];
  readonly [key: string]: unknown;
}

const FORMATS: Partial<Record<string, string>> = {
  email: "email",
  url: "uri",
  uuid: "uuid",
  iso_date: "date",
};
const BOUNDS: Partial<Record<string, string>> = {
  "number min_value": "minimum",
  "number max_value": "maximum",
  "string min_length": "minLength",
  "string max_length": "maxLength",
  "array min_length": "minItems",
  "array max_length": "maxItems",
};

const mayBeAbsent = ({ type, wrapped }: Valibot): boolean =>
  /^(optional|exact_optional|nullish)$/.test(type) ||
  (type === "nullable" && !!wrapped && mayBeAbsent(wrapped));

function shapeOf(schema: Valibot): JsonSchema {
  const { type, entries, wrapped, item, items, value, options = [] } = schema;
  if (entries) {
    const fields = Object.entries(entries);
    const properties = Object.fromEntries(fields.map(([name, each]) => [name, fromValibot(each)]));
    const required = fields.filter(([, each]) => !mayBeAbsent(each)).map(([name]) => name);
    return { type: "object", properties, required };
  }
  if (wrapped) {
    const fallback = schema.default !== undefined && typeof schema.default !== "function";
    const inner = { ...fromValibot(wrapped), ...(fallback && { default: schema.default }) };
    return /^null(able|ish)$/.test(type) ? { ...inner, nullable: true } : inner;
  }
  if (item) return { type: "array", items: fromValibot(item) };
  if (items) return { type: "array", prefixItems: items.map(fromValibot), minItems: items.length };
  if (type === "record" && value) return { type: "object", additionalProperties: fromValibot(value) };
  if (type === "literal") return { const: schema.literal };
  if (type === "picklist" || type === "enum") return { enum: options };
  if (type === "union" || type === "variant") return { anyOf: (options as Valibot[]).map(fromValibot) };
  if (type === "intersect") return { allOf: (options as Valibot[]).map(fromValibot) };
  if (/^(string|number|boolean|null)$/.test(type)) return { type };
  if (/^(any|unknown|lazy|custom)$/.test(type)) return {};
  throw new Error(`A model cannot write a value of the type ${type}.`);
}

function checkOf({ type, requirement }: Valibot, of: string): JsonSchema {
  const [format, bound] = [FORMATS[type], BOUNDS[`${of} ${type}`]];
  if (type === "integer") return { type };
  if (format) return { format };
  if (bound) return { [bound]: requirement };
  const isPattern = type === "regex" && requirement instanceof RegExp && /^u?$/.test(requirement.flags);
  return isPattern ? { pattern: requirement.source } : {};
}

const stepsOf = (step: Valibot): Valibot[] => step.pipe?.flatMap(stepsOf) ?? [step];

/**
 * What a model needs to know of a Valibot schema, which unlike Zod's cannot write itself as JSON Schema. A check that
 * is left out here still holds, since the schema itself validates each call.
 */
export function fromValibot(schema: Valibot): JsonSchema {
  const written = shapeOf(schema);
  let isInput = true;
  for (const step of stepsOf(schema).slice(1)) {
    // A check after a transformation is no longer about what the model writes.
    isInput &&= step.kind !== "transformation";
    if (step.type === "description" || step.type === "title") written[step.type] = step[step.type];
    else if (isInput) Object.assign(written, checkOf(step, schema.type));
  }
  return written;
}
