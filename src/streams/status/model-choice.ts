import { defer, type Observable } from "rxjs";
import type { LocalProvider } from "../../types/provider";

/** The work of switching to a model. An id that is not on offer throws at once. */
export function selection(provider: LocalProvider | undefined, id: string): Observable<unknown> {
  const ids = provider?.models?.().map((model) => model.id);
  if (!provider?.selectModel || (ids && !ids.includes(id))) {
    throw new Error(`There is no model "${id}" to select. On offer: ${ids?.join(", ") || "none"}.`);
  }
  return defer(async () => provider.selectModel?.(id));
}

/** Every provider is asked, since the one that stored the model may no longer be the active one. */
export function removal(providers: readonly LocalProvider[], id: string): Observable<unknown> {
  if (!providers.some((provider) => "removeModel" in provider)) {
    throw new Error(`No provider here stores models, so "${id}" can't be removed.`);
  }
  return defer(() => Promise.all(providers.map(async (provider) => provider.removeModel?.(id))));
}
