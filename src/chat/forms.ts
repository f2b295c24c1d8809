import { filter, fromEvent, type Observable } from "rxjs";
import { isRecord } from "../shared/errors";
import { jsonSchemaOf } from "../agent/schema/standard-schema";
import { record } from "../shared/flatten-schema";
import type { Tool } from "./tools";

/** The longest description that can serve as a field's label. */
const LABEL_CHARS = 40;

const nameOf = (form: unknown) => (form as Element).getAttribute("toolname");

/** WebMCP's `getTools` does not say which tools are forms, so the form is looked for in the tool's own window. */
export const formNamed = (name: string, owner: Window | undefined): HTMLFormElement | undefined =>
  [...(owner?.document.querySelectorAll("form") ?? [])].find((form) => nameOf(form) === name);

/** Heard on the form's window, ahead of the page's own listeners, and by name, since a framework may replace the form. */
export const eventsOf = (form: Element, type: "submit" | "reset"): Observable<Event> =>
  fromEvent(form.ownerDocument.defaultView ?? form, type, { capture: true }).pipe(
    filter(({ target }) => nameOf(target) === nameOf(form)),
  );

/** The submits of a form that waits for the person. */
export const submitsOf = (form: Element | undefined): Tool["submitted$"] =>
  !form || form.hasAttribute("toolautosubmit") ? undefined : eventsOf(form, "submit");

function titled(field: unknown): unknown {
  if (!isRecord(field) || field.title || typeof field.description !== "string") return field;
  // Chromium adds a note on the format, in brackets, to the label of a date.
  const title = field.description.replace(/\s*\(.{30,}\)$/s, "").replace(/[\s:：*]+$/, "");
  return title && title.length <= LABEL_CHARS ? { ...field, title } : field;
}

/** Chromium gives the label of a form's field as its description. A card needs it as the title. */
export function withFieldTitles(given: unknown): object {
  const schema = record(jsonSchemaOf(given));
  const fields = Object.entries(record(schema.properties)).map(
    ([name, field]) => [name, titled(field)] as const,
  );
  return { ...schema, properties: Object.fromEntries(fields) };
}
