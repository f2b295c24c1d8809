import { skip, startWith, switchMap } from "rxjs";
import { webMcpTools, type AutoApprove, type ToolSource } from "../../chat";
import { joinTools } from "../../chat/tools";
import { formTools, withoutSecretFields } from "../markup/forms";
import { linkTools } from "../markup/links";
import type { ElementOptions } from "../options";
import { watch, type Host } from "./host";
import { wordsOf } from "./words";

function registeredTools(): ToolSource {
  const source = webMcpTools();
  return Object.assign(async () => (await source()).map(withoutSecretFields), { changes$: source.changes$ });
}

/** The page's tools, or those of the `tools` property. It is read late, so that setting it never interrupts a reply. */
export function toolsOf(host: Host): Required<ToolSource> & ToolSource {
  const forms = () => formTools((field) => wordsOf(host.language()).say("ui.form.refused", { field }));
  const ofPage = [...("modelContext" in document ? [registeredTools()] : []), forms, linkTools];
  const source = () => joinTools(host.options.tools ?? ofPage);
  const changes$ = watch(host, () => [host.options.tools]).pipe(
    switchMap(() => source().changes$.pipe(startWith(undefined))),
    skip(1),
  );
  return Object.assign(() => source()(), { changes$ });
}

export const approvalPolicyOf =
  (options: ElementOptions): AutoApprove =>
  (call, tool) => {
    const { autoApprove } = options;
    if (typeof autoApprove === "function") return autoApprove(call, tool);
    // A string has `includes` too, which would match part of a name.
    return Array.isArray(autoApprove) && autoApprove.includes(call.name);
  };
