import type { Tool } from "../../chat";

const leadsElsewhere = ({ href }: HTMLAnchorElement) => href !== location.href;

const toolOf = (link: HTMLAnchorElement): Tool => ({
  name: link.getAttribute("toolname") ?? "",
  title: link.getAttribute("tooltitle") ?? undefined,
  description: link.getAttribute("tooldescription") ?? "",
  annotations: { readOnlyHint: true },
  // A click, so that a router can take it. With no result, the next page stands for one.
  execute: () => link.click(),
});

/** The page's `<a toolname>`s as tools. WebMCP has none, and a site of plain pages needs a way to its other forms. */
export const linkTools = (): Tool[] =>
  [...document.querySelectorAll<HTMLAnchorElement>("a[href][toolname][tooldescription]")]
    .filter(leadsElsewhere)
    .map(toolOf);
