import type { Tool } from "../../chat";

/** `ugc` and `nofollow` mark a link that the site does not vouch for, and what can be edited is the visitor's draft. */
const NAMED_LINKS = "a[href][toolname][tooldescription]:not([download], [rel~=ugc i], [rel~=nofollow i])";

/** A bare `#` leads nowhere: such a link is a button that a script works. */
const leadsToAnotherPageOfSite = ({ href, origin, protocol }: HTMLAnchorElement) =>
  origin === location.origin &&
  protocol === location.protocol &&
  href !== location.href &&
  !href.endsWith("#");

const toolOf = (link: HTMLAnchorElement): Tool => ({
  name: link.getAttribute("toolname") ?? "",
  title: link.getAttribute("tooltitle") ?? undefined,
  description: link.getAttribute("tooldescription") ?? "",
  annotations: { readOnlyHint: true },
  // Nobody is asked, so the link is not clicked: a script may make a click into a POST. The next page is the result.
  execute: () => location.assign(link.href),
});

/** The page's `<a toolname>`s as tools. WebMCP has none, and a site of plain pages needs a way to its other forms. */
export const linkTools = (): Tool[] =>
  [...document.querySelectorAll<HTMLAnchorElement>(NAMED_LINKS)]
    .filter((link) => leadsToAnotherPageOfSite(link) && !link.isContentEditable)
    .map(toolOf);
