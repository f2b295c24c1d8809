import type { JsonSchema } from "../../types/widget";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The controls that share a name: one, a group of radio buttons or checkboxes, or a list of boxes. */
export type FormField = readonly [Control, ...Control[]];

const NOT_OFFERED = ["hidden", "file", "submit", "reset", "button", "image"];

/** A password that the page is showing has the type `text`, but still says what it is in `autocomplete`. */
const SECRET =
  "[type=password], [autocomplete*=-password i], [autocomplete~=one-time-code i], [autocomplete*=cc- i]";

/** A password, a one-time code or a card's details are left for the person to type, since a chat is kept and shown. */
export const isSecret = (control: Element): boolean => control.matches(SECRET);

/** A field that is named "elements" hides the form's own member of that name. */
export const controlsOf = (form: HTMLFormElement): Control[] => [
  ...(Reflect.get(HTMLFormElement.prototype, "elements", form) as Iterable<Element> as Iterable<Control>),
];

const FORMATS: Record<string, JsonSchema> = {
  date: { format: "date" },
  email: { format: "email" },
  url: { format: "uri" },
  time: { pattern: "^([01][0-9]|2[0-3]):[0-5][0-9]$" },
  month: { pattern: "^[0-9]{4}-[0-9]{2}$" },
  "datetime-local": { pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}$" },
};

const isOffered = (element: Element): element is Control =>
  element.matches(":is(input, select, textarea)[name]:not([name=''], [readonly], :disabled)") &&
  !NOT_OFFERED.includes((element as Control).type) &&
  !isSecret(element);

export const isTicked = (control: Control): control is HTMLInputElement =>
  control.type === "checkbox" || control.type === "radio";

export function fieldsOf(form: HTMLFormElement): Map<string, FormField> {
  const fields = new Map<string, FormField>();
  for (const control of controlsOf(form).filter(isOffered)) {
    const before = fields.get(control.name);
    fields.set(control.name, before ? [...before, control] : [control]);
  }
  return fields;
}

/** A label may wrap its control, whose options are no part of it. */
function textOf(label: Element | null | undefined): string | undefined {
  const copy = label?.cloneNode(true) as Element | undefined;
  copy?.querySelectorAll("select, textarea").forEach((control) => control.remove());
  return copy?.textContent.replace(/\s+/g, " ").trim() || undefined;
}

const labelOf = (control: Control) => textOf(control.labels?.[0]) ?? control.ariaLabel ?? undefined;

const isGroup = ([first, second]: FormField) => first.type === "radio" || (isTicked(first) && !!second);

export const titleOf = (field: FormField): string | undefined =>
  isGroup(field) ? textOf(field[0].closest("fieldset")?.querySelector("legend")) : labelOf(field[0]);

function choiceOf(options: { const: string; title?: string }[], several: boolean): JsonSchema {
  const one = { type: "string", anyOf: options, enum: options.map((option) => option.const) };
  return several ? { type: "array", items: one, uniqueItems: true } : one;
}

function numberOf({ min, max, step }: HTMLInputElement): JsonSchema {
  const whole = [min, step].every((text) => Number.isInteger(Number(text)));
  return {
    type: whole ? "integer" : "number",
    ...(min && { minimum: Number(min) }),
    ...(max && { maximum: Number(max) }),
  };
}

/** Boxes that share a name take an item each. */
export const isList = ([first, second]: FormField): boolean => !isTicked(first) && !!second;

function valuesOf(field: FormField): JsonSchema {
  const [first] = field;
  if (isList(field)) return { type: "array", items: valuesOf([first]), maxItems: field.length };
  if (first instanceof HTMLSelectElement) {
    // An option with no value is a prompt to choose.
    const options = [...first.options].filter((option) => option.value && !option.matches(":disabled"));
    return choiceOf(
      options.map(({ value, label }) => ({ const: value, title: label })),
      first.multiple,
    );
  }
  if (isGroup(field)) {
    const options = field.map((control) => ({ const: control.value, title: labelOf(control) }));
    return choiceOf(options, first.type === "checkbox");
  }
  if (first.type === "checkbox") return { type: "boolean" };
  if (first.type === "number" || first.type === "range") return numberOf(first as HTMLInputElement);
  return { type: "string", ...FORMATS[first.type] };
}

export function schemaOf(fields: Map<string, FormField>): JsonSchema {
  const propertyOf = (field: FormField) => {
    const title = titleOf(field);
    return { ...valuesOf(field), title, description: field[0].getAttribute("toolparamdescription") ?? title };
  };
  return {
    type: "object",
    properties: Object.fromEntries([...fields].map(([name, field]) => [name, propertyOf(field)])),
    required: [...fields].filter(([, field]) => field.some(({ required }) => required)).map(([name]) => name),
  };
}
