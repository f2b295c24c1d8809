import { filter, firstValueFrom, fromEvent, map, merge, switchMap, takeUntil, timer } from "rxjs";
import type { Tool } from "../../chat";
import { DECLINED } from "../../agent/results/outcome";
import { fieldsOf, fill, schemaOf, titleOf, type Field } from "./fields";

const SUBMIT_BUTTON = "[type=submit], button:not([type])";

const failure = (text: string) => ({ isError: true, content: [{ type: "text", text }] });

/** Heard on the way down, ahead of the page's own listeners. */
const eventsOf = (form: HTMLFormElement, type: string) =>
  fromEvent(window, type, { capture: true }).pipe(filter(({ target }) => target === form));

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
function complaintOf(form: HTMLFormElement): string | undefined {
  const control = ([...form.elements] as HTMLInputElement[]).find((each) =>
    each.matches(":invalid:not(fieldset)"),
  );
  if (!control || form.noValidate) return undefined;
  const field: Field = fieldsOf(form).get(control.name) ?? [control];
  return [titleOf(field), control.validationMessage].filter(Boolean).join(": ");
}

function toolOf(form: HTMLFormElement): Tool {
  const submitsItself = form.hasAttribute("toolautosubmit");
  const submitted$ = eventsOf(form, "submit");
  return {
    name: form.getAttribute("toolname") ?? "",
    title: form.getAttribute("tooltitle") ?? undefined,
    description: form.getAttribute("tooldescription") ?? "",
    inputSchema: schemaOf(fieldsOf(form)),
    ...(!submitsItself && { submitted$ }),
    execute(input, { signal }) {
      for (const [name, field] of fieldsOf(form)) if (Object.hasOwn(input, name)) fill(field, input[name]);
      const complaint = submitsItself && complaintOf(form);
      if (complaint) return failure(complaint);

      const outcome$ = merge(
        submitted$.pipe(switchMap(answerTo)),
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

/** The page's `<form toolname>`s as tools, in a browser whose WebMCP lists none, as the polyfill does not. */
export const formTools = (): Tool[] =>
  "respondWith" in SubmitEvent.prototype ? [] : toolForms().map(toolOf);

/** Takes the person to the form that waits for them. */
export function showForm(name: string): void {
  const form = toolForms().find((each) => each.getAttribute("toolname") === name);
  form?.scrollIntoView({ block: "center" });
  // Not the submit button, which a second press of Enter would then press.
  (form && fieldsOf(form).values().next().value)?.[0].focus({ preventScroll: true });
}
