import { firstValueFrom, fromEvent, map, merge, switchMap, takeUntil, timer } from "rxjs";
import type { Tool } from "../../chat";
import { eventsOf, formNamed, submitsOf } from "../../chat/forms";
import { DECLINED } from "../../agent/results/outcome";
import { readable } from "../../agent/tools/label";
import { list, record } from "../../shared/flatten-schema";
import { controlsOf, fieldsOf, isSecret, schemaOf, titleOf } from "./fields";
import { fill, holds } from "./fill";

/** Words the failure of a field that was given one value and holds another. */
type Refusal = (title: string) => string;

const SUBMIT_BUTTON = "[type=submit], button:not([type])";

const failure = (text: string) => ({ isError: true, content: [{ type: "text", text }] });

/** Gives the event the members that WebMCP adds, and emits the page's answer once its listeners have run. */
function answerTo(event: Event) {
  let answer: Promise<unknown> | undefined;
  const respondWith = (given: unknown) => void (answer = Promise.resolve(given));
  Object.assign(event, { agentInvoked: true, respondWith });
  return timer(0).pipe(
    switchMap(async () => {
      // The page may have sent the form itself, or refused it. A throw is read as an unknown outcome.
      if (event.defaultPrevented && !answer)
        throw new Error("The page took over the submit, and gave no answer.");
      return answer;
    }),
  );
}

/** The browser's own complaint about the first field that is wrong. */
function complaintOf(form: HTMLFormElement, input: object): string | undefined {
  const control = controlsOf(form).find((each) => each.matches(":invalid:not(fieldset)"));
  if (!control || form.noValidate) return undefined;
  const field = fieldsOf(form).get(control.name);
  const title = titleOf(field ?? [control]) ?? readable(control.name || control.type);
  // A complaint may quote the value or give its length, and what the person typed is not for the model.
  const mayQuote = control.validity.valueMissing || (field && Object.hasOwn(input, control.name));
  return mayQuote ? `${title}: ${control.validationMessage}` : title;
}

/** Fills in the form, and returns the title of a field whose value the browser or the page then altered. */
function fillIn(form: HTMLFormElement, input: Record<string, unknown>): string | undefined {
  const given = () => [...fieldsOf(form)].filter(([name]) => Object.hasOwn(input, name));
  for (const [name, field] of given()) fill(field, input[name]);
  const altered = given().find(([name, field]) => !holds(field, input[name]));
  return altered && (titleOf(altered[1]) ?? readable(altered[0]));
}

function toolOf(listed: HTMLFormElement, refusal: Refusal): Tool {
  const name = listed.getAttribute("toolname") ?? "";
  const submitted$ = submitsOf(listed);
  const submitsItself = !submitted$;
  return {
    name,
    title: listed.getAttribute("tooltitle") ?? undefined,
    description: listed.getAttribute("tooldescription") ?? "",
    inputSchema: schemaOf(fieldsOf(listed)),
    submitted$,
    execute(input, { signal }) {
      const form = listed.isConnected ? listed : (formNamed(name, window) ?? listed);
      const altered = fillIn(form, input);
      const complaint = submitsItself && (altered ? refusal(altered) : complaintOf(form, input));
      if (complaint) return failure(complaint);

      const outcome$ = merge(
        eventsOf(form, "submit").pipe(switchMap(answerTo)),
        eventsOf(form, "reset").pipe(map(() => failure(DECLINED))),
      );
      const outcome = firstValueFrom(outcome$.pipe(takeUntil(fromEvent(signal, "abort"))), {
        defaultValue: failure(DECLINED),
      });
      if (submitsItself) form.requestSubmit(form.querySelector(SUBMIT_BUTTON));
      return outcome;
    },
  };
}

const toolForms = () => [...document.querySelectorAll<HTMLFormElement>("form[toolname][tooldescription]")];

/** Chromium's own WebMCP lists a form's password and card fields with the rest. */
export function withoutSecretFields(tool: Tool): Tool {
  const form = formNamed(tool.name, window);
  const secrets = form ? controlsOf(form).filter(isSecret) : [];
  if (secrets.length === 0) return tool;
  const isOffered = (name: unknown) => !secrets.some((control) => control.name === name);
  const schema = record(tool.inputSchema);
  const fields = Object.entries(record(schema.properties)).filter(([name]) => isOffered(name));
  const required = list(schema.required).filter(isOffered);
  return { ...tool, inputSchema: { ...schema, properties: Object.fromEntries(fields), required } };
}

/** The page's `<form toolname>`s as tools, in a browser whose WebMCP lists none, as the polyfill does not. */
export const formTools = (refusal: Refusal): Tool[] =>
  "respondWith" in SubmitEvent.prototype ? [] : toolForms().map((form) => toolOf(form, refusal));

/** Takes the person to the form that waits for them. */
export function showForm(name: string): void {
  const form = formNamed(name, window);
  form?.scrollIntoView({ block: "center" });
  // Not the submit button, which a second press of Enter would then press.
  (form && fieldsOf(form).values().next().value)?.[0].focus({ preventScroll: true });
}
