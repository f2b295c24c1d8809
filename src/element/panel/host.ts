import { distinctUntilChanged, map, type Observable } from "rxjs";
import type { Memory } from "../saved-state";
import type { ElementOptions } from "../options";
import type { Language } from "../wording";

/** What the element lends its panel. */
export interface Host {
  readonly options: ElementOptions;
  readonly root: ShadowRoot;
  readonly memory: Memory;
  /** Emits at each change of the language or of `options`. */
  readonly language$: Observable<Language>;
  readonly language: () => Language;
  readonly close: () => void;
}

/** Emits now, and whenever one of the options that `pick` reads has changed. */
export const watch = ({ language$ }: Host, pick: () => unknown[]) =>
  language$.pipe(
    map(pick),
    distinctUntilChanged((a, b) => a.length === b.length && a.every((value, at) => value === b[at])),
  );
