import { catchError, distinctUntilChanged, from, map, Observable, of, startWith, switchMap } from "rxjs";
import { loadWording } from "./languages";
import type { Language } from "./wording";

export const IN_ENGLISH: Language = { lang: "en", table: {} };

function langOf(element: Element): string {
  const root = element.getRootNode();
  const own = element.closest("[lang]")?.getAttribute("lang");
  return own ?? (root instanceof ShadowRoot ? langOf(root.host) : "");
}

const langChanges$ = new Observable<unknown>((subscriber) => {
  const observer = new MutationObserver((records) => subscriber.next(records));
  observer.observe(document, { subtree: true, attributeFilter: ["lang"] });
  return () => observer.disconnect();
});

/** `Intl` throws on a tag such as "pt_BR". */
function validTag(lang: string): string {
  try {
    return new Intl.Locale(lang).baseName;
  } catch {
    return lang.slice(0, 2);
  }
}

const load = (lang: string): Observable<Language> =>
  from(loadWording(lang)).pipe(
    map((table) => (table ? { lang: validTag(lang), table } : IN_ENGLISH)),
    catchError(() => of(IN_ENGLISH)),
  );

/** The built-in language that matches the page's around `element`, now and at each change. */
export const languageOf = (element: Element): Observable<Language> =>
  langChanges$.pipe(
    startWith(undefined),
    map(() => langOf(element)),
    distinctUntilChanged(),
    switchMap(load),
  );
