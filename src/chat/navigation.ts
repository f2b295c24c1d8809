import { defer, EMPTY, filter, fromEvent, map, merge, type Observable } from "rxjs";
import { RESULT_CHARS } from "../agent/results/outcome";
import type { ToolOutput } from "../types/widget";

/** These results are in English, so they carry MCP's mark for what only the model should read. */
const said = (text: string): ToolOutput => ({
  content: [{ type: "text", text, annotations: { audience: ["assistant"] } }],
});

/** Stands in for the result of a call that took the browser to another page, and so may never return. */
export const DEPARTED = said("The site is going to another page.");

/** What takes the place of `DEPARTED` on that page, which is the only answer that a plain form ever gets. */
export function arrived(): ToolOutput {
  const page = globalThis.document as Partial<Document> | undefined;
  const title = page?.title?.trim();
  const content = page?.querySelector?.<HTMLElement>("main, [role=main]") ?? page?.body;
  const text = content?.innerText
    .replace(/\s*\n\s*/g, "\n")
    .trim()
    .slice(0, RESULT_CHARS);
  const place = title ? `The site went to the page "${title}".` : "The site went to another page.";
  return said(text ? `${place} It reads:\n${text}` : place);
}

/** A click on a link is the person's doing. A submit of the tool's own form is the tool's, whoever pressed it. */
function isDoneBy(tool: string, { userInitiated, sourceElement }: NavigateEvent): boolean {
  const form = (sourceElement as HTMLButtonElement | null)?.form ?? sourceElement;
  return !userInitiated || form?.getAttribute("toolname") === tool;
}

const loadsPage = ({ destination, downloadRequest }: NavigateEvent): boolean =>
  !destination.sameDocument && downloadRequest === null && /^https?:/.test(destination.url);

/**
 * True when a running `tool` sends the browser to another page, and false if a router or a cancellation then keeps
 * this one. A browser without the Navigation API tells nothing.
 */
export const leaving = (tool: string): Observable<boolean> =>
  defer(() => {
    const { navigation } = globalThis as { navigation?: EventTarget };
    if (!navigation) return EMPTY;
    const starts$ = fromEvent<NavigateEvent>(navigation, "navigate").pipe(
      filter((event) => loadsPage(event) && isDoneBy(tool, event)),
    );
    const stays$ = merge(fromEvent(navigation, "navigatesuccess"), fromEvent(navigation, "navigateerror"));
    return merge(starts$.pipe(map(() => true)), stays$.pipe(map(() => false)));
  });
