import type { Observable } from "rxjs";

type Child = Node | string | false | undefined;

/** Strings become text nodes, so nothing that a person, a tool or a model wrote is ever read as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`The page has no ${kind.name} with the id ${id}.`);
}

/** Subscribes for the life of the page. */
export function watch<T>(source$: Observable<T>, next: (value: T) => void): void {
  source$.subscribe({ next, error: reportError });
}
