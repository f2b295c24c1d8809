import type { AutoApprove, ChatOptions, Tools } from "../chat";
import type { LocalAdapter, LocalAdapterOptions } from "../types/adapter";
import type { ElementWording } from "./wording";

/** A model for the picker, under a name of the site's choosing. */
export interface NamedModel {
  readonly id: string;
  readonly label?: string;
  readonly brief?: string;
}

/** What a site may set on `<local-agent>`. Any of it may change at any time. */
export interface ElementOptions {
  readonly open: boolean;
  /** Fills the element's own box, with no launcher. */
  readonly inline: boolean;
  readonly debug: boolean;
  readonly instructions?: string | null;
  /** `PAGE_MODEL` by default, or the first of `models`. */
  readonly model?: string | null;
  readonly models?: readonly (string | NamedModel)[];
  readonly worker?: LocalAdapterOptions["worker"];
  /** Takes the place of the adapter that the element would make from `model`, `models` and `worker`. */
  readonly adapter?: LocalAdapter;
  /** The page's WebMCP tools, forms and links by default. */
  readonly tools?: Tools;
  /** A policy, or the names of the tools that may run unasked. */
  readonly autoApprove?: AutoApprove | readonly string[];
  readonly describePage?: ChatOptions["describePage"];
  /** By default a few of the tools' titles. */
  readonly suggestions?: readonly string[];
  readonly heading?: string | null;
  readonly wording?: ElementWording;
  /** `none` keeps the chat out of `sessionStorage`. */
  readonly storage?: "session" | "none" | null;
}
