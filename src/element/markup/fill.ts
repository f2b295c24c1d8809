import { isList, isTicked, type Control, type FormField } from "./fields";

/** Each control of `field`, with its share of `value`. */
function shares(field: FormField, value: unknown): [Control, unknown[]][] {
  const items = [value].flat();
  return field.map((control, at) => [control, isList(field) ? [items[at] ?? ""].flat() : items]);
}

const isChosen = ({ value }: { value: string }, items: unknown[]) =>
  items.some((item) => item === true || String(item) === value);

/** Changes a field as a person would, so that the page's own listeners hear of it. */
export function fill(field: FormField, value: unknown): void {
  for (const [control, items] of shares(field, value)) {
    if (isTicked(control)) {
      const wanted = isChosen(control, items);
      if (control.checked !== wanted && (wanted || control.type === "checkbox")) control.click();
      continue;
    }
    if (control instanceof HTMLSelectElement) {
      for (const option of control.options) option.selected = isChosen(option, items);
    } else {
      // React hides a change that goes through the element's own setter.
      Reflect.set(Object.getPrototypeOf(control) as object, "value", String(items[0]), control);
    }
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

/** A page may set out a value in its own way, as with a phone number. A line break that is lost joins two words. */
const essenceOf = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\n]/gu, "");

const isDecimal = (text: string) => /^-?\d+(\.\d+)?$/.test(text);
const withoutTrailingZeros = (decimal: string) =>
  decimal.includes(".") ? decimal.replace(/\.?0*$/, "") : decimal;

/** In an amount, the sign and the point matter too. */
function saySame(...texts: [string, string]): boolean {
  const [one, other] = texts.map(texts.every(isDecimal) ? withoutTrailingZeros : essenceOf);
  return one === other;
}

/** Whether `field` still says `value`. A browser rounds or drops what a type cannot hold, and a page may undo a choice. */
export const holds = (field: FormField, value: unknown): boolean =>
  shares(field, value).every(([control, items]) => {
    const [wanted] = items;
    if (isTicked(control)) return control.checked === isChosen(control, items);
    // Some types cannot be blank, and show their default.
    if (wanted === "") return true;
    if (control instanceof HTMLSelectElement)
      return items.every((item) => [...control.selectedOptions].some((option) => isChosen(option, [item])));
    if (typeof wanted === "number") return Number.parseFloat(control.value) === wanted;
    return saySame(control.value, String(wanted));
  });
