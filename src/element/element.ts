import { html, LitElement, type PropertyDeclarations, type PropertyValues } from "lit";
import {
  catchError,
  combineLatest,
  defer,
  exhaustMap,
  filter,
  map,
  merge,
  of,
  ReplaySubject,
  shareReplay,
  switchMap,
  tap,
  type Observable,
  type Subscription,
} from "rxjs";
import { keepingFocus } from "./focus";
import { IN_ENGLISH, languageOf } from "./language";
import { launcher } from "./launcher";
import { createMemory } from "./saved-state";
import type { ElementOptions } from "./options";
import type { Drawn } from "./panel";
import { repeatedPresses } from "./repeated-presses";
import { BASE } from "./styles/base";
import type { Language } from "./wording";

const importPanel = () => import("./panel");

const list = (separator: RegExp) => (text: string | null) => text?.trim().split(separator).filter(Boolean);

/** The options that an attribute gives as a list. */
const LISTS = { models: list(/\s+/), suggestions: list(/\s*[|\n]\s*/), autoApprove: list(/[\s,]+/) };

/** `<local-agent>`. It is only a launcher until it is first opened, when it loads the panel and the library. */
export class LocalAgentElement extends LitElement implements ElementOptions {
  static override styles = BASE;
  static override properties: PropertyDeclarations = {
    open: { type: Boolean, reflect: true },
    inline: { type: Boolean, reflect: true },
    debug: { type: Boolean },
    instructions: {},
    heading: {},
    storage: {},
    model: {},
    models: { converter: LISTS.models },
    suggestions: { converter: LISTS.suggestions },
    autoApprove: { attribute: "auto-approve", converter: LISTS.autoApprove },
    worker: { attribute: false },
    adapter: { attribute: false },
    tools: { attribute: false },
    describePage: { attribute: false },
    wording: { attribute: false },
  };

  declare open: boolean;
  declare inline: boolean;
  declare debug: boolean;
  declare instructions: ElementOptions["instructions"];
  declare heading: ElementOptions["heading"];
  declare storage: ElementOptions["storage"];
  declare model: ElementOptions["model"];
  declare models: ElementOptions["models"];
  declare suggestions: ElementOptions["suggestions"];
  declare autoApprove: ElementOptions["autoApprove"];
  declare worker: ElementOptions["worker"];
  declare adapter: ElementOptions["adapter"];
  declare tools: ElementOptions["tools"];
  declare describePage: ElementOptions["describePage"];
  declare wording: ElementOptions["wording"];

  readonly #memory = createMemory(this);
  /** Emits when the site or the visitor has changed a property. */
  readonly #changes$ = new ReplaySubject<void>(1);
  #subscription?: Subscription;
  #language = IN_ENGLISH;
  #drawn: Drawn = {};
  #wantsFocus = false;

  constructor() {
    super();
    this.open = this.inline = this.debug = false;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#memory.attach();
    const language$ = combineLatest([languageOf(this), this.#changes$]).pipe(
      map(([{ lang, table }]) => ({ lang, table: { ...table, ...this.wording } })),
      shareReplay({ bufferSize: 1, refCount: true }),
    );
    const drawing$ = merge(
      language$.pipe(tap((language) => (this.#language = language))),
      this.#panel(language$).pipe(tap((drawn) => (this.#drawn = drawn))),
    );
    this.#subscription = merge(
      drawing$.pipe(tap(() => this.requestUpdate())),
      repeatedPresses(this.renderRoot).pipe(tap(ignore)),
    ).subscribe({ error: reportError });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // The chat's last save needs the memory still attached.
    this.#subscription?.unsubscribe();
    this.#memory.detach();
  }

  /** After a failure the launcher says so, and the next press tries again. */
  #panel(language$: Observable<Language>): Observable<Drawn> {
    const host = {
      language: () => this.#language,
      options: this,
      root: this.renderRoot as ShadowRoot,
      memory: this.#memory,
      language$,
    };
    const panel$ = defer(importPanel).pipe(
      switchMap(({ panel }) => panel({ ...host, close: () => this.#toggle(false) })),
      catchError((cause: unknown) => {
        reportError(cause);
        this.open = false;
        return of<Drawn>({ notice: "ui.not-loaded" });
      }),
    );
    return this.#changes$.pipe(
      filter((_, count) => this.open || this.inline || (count === 0 && this.#memory.wasCutOff())),
      exhaustMap(() => panel$),
    );
  }

  #toggle(open: boolean): void {
    this.open = open;
    this.#wantsFocus = true;
    this.#memory.write("open", String(open));
  }

  protected override willUpdate(changed: PropertyValues): void {
    // React and Vue set the property, even where a template gives an attribute's text.
    for (const [name, split] of Object.entries(LISTS)) {
      const value: unknown = Reflect.get(this, name);
      if (typeof value === "string") Reflect.set(this, name, split(value));
    }
    // The visitor's last choice in this tab counts for more than the attribute.
    const left = this.hasUpdated ? undefined : this.#memory.read("open");
    if (left) this.open = left === "true";
    if (changed.has("storage")) this.#memory.settle();
    if (changed.size > 0) this.#changes$.next();
  }

  protected override update(changed: PropertyValues): void {
    // While the panel's code loads, there is nothing yet to focus.
    const wanted = this.#wantsFocus && (!this.open || !!this.#drawn.panel);
    if (wanted) this.#wantsFocus = false;
    keepingFocus(this.renderRoot as ShadowRoot, () => super.update(changed), wanted);
  }

  protected override render() {
    const { open, inline } = this;
    const { panel, notice } = this.#drawn;
    const button = launcher({
      open,
      notice: open ? undefined : notice,
      language: this.#language,
      onPress: () => this.#toggle(!open),
      onApproach: () => void importPanel().catch(() => undefined),
    });
    return html`<div class="root" lang=${this.#language.lang}>${panel}${inline ? undefined : button}</div>`;
  }
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
