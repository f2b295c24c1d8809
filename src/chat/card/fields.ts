import { isRecord } from "../../shared/errors";
import { readable } from "../../agent/tools/label";
import { record } from "../../shared/flatten-schema";
import { choicesIn, itemsIn, propertyIn, textIn, variantsOf } from "../../shared/schema-variants";
import { word, type Wording } from "../../shared/wording";
import type { JsonSchema } from "../../types/widget";
import type { FindRecord } from "./records";

export interface Detail {
  readonly label: string;
  readonly value: string;
}

export interface Field extends Detail {
  /** Where `value` is the name of the record that an id stands for: the id, and that record's other short details. */
  readonly record?: readonly Detail[];
}

interface CardContext {
  readonly root: JsonSchema;
  readonly findRecord: FindRecord;
  readonly wording?: Wording;
}

/** A place in a call's arguments. */
interface ArgumentSlot {
  readonly name: string;
  readonly label: string;
  readonly schema: unknown;
}

const DETAILS = 5;
const DETAIL_CHARS = 60;

function plain(value: unknown, wording?: Wording): string {
  if (typeof value === "boolean") return word({ code: value ? "chat.yes" : "chat.no" }, wording);
  const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
  return text.trim() ? text : word({ code: "chat.empty" }, wording);
}

function leaf(value: unknown, { name, label, schema }: ArgumentSlot, context: CardContext): Field {
  const title = choicesIn(variantsOf(schema, context.root)).find((choice) => choice.value === value)?.title;
  const found = title ? undefined : context.findRecord(name, value);
  if (!found) return { label, value: title ?? plain(value, context.wording) };
  const details = found.details
    .map(([key, detail]) => ({ label: readable(key), value: plain(detail, context.wording) }))
    .filter((detail, at) => at === 0 || detail.value.length <= DETAIL_CHARS);
  return { label, value: found.name, record: details.slice(0, DETAILS) };
}

function propertyFields(
  value: Record<string, unknown>,
  { label, schema }: ArgumentSlot,
  context: CardContext,
): Field[] {
  const variants = variantsOf(schema, context.root);
  return Object.entries(value).flatMap(([name, property]) => {
    const own = propertyIn(variants, name);
    // The title behind a reference names a type, which several properties may share.
    const title = textIn(own?.title) || readable(name);
    return fieldsAt(property, { name, label: label ? `${label} › ${title}` : title, schema: own }, context);
  });
}

function items(values: readonly unknown[], place: ArgumentSlot, context: CardContext): Field[] {
  const schema = itemsIn(variantsOf(place.schema, context.root));
  const fields = values.flatMap((item, at) => {
    const label = values.length > 1 ? `${place.label} ${at + 1}` : place.label;
    return fieldsAt(item, { ...place, label, schema }, context);
  });
  const fitsOneLine =
    values.every((item) => typeof item !== "object") &&
    fields.every((field) => !field.record && !field.value.includes(","));
  return fitsOneLine ? [{ label: place.label, value: fields.map(({ value }) => value).join(", ") }] : fields;
}

function fieldsAt(value: unknown, place: ArgumentSlot, context: CardContext): Field[] {
  if (Array.isArray(value) && value.length > 0) return items(value, place, context);
  if (isRecord(value) && Object.keys(value).length > 0) return propertyFields(value, place, context);
  return [leaf(value, place, context)];
}

/** Every value of a call's arguments under its title. None is cut or left out, since the person approves them all. */
export const fieldsOf = (input: unknown, context: CardContext): Field[] =>
  propertyFields(record(input), { name: "", label: "", schema: context.root }, context);
