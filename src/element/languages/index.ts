import type { ElementWording } from "../wording";

/** Spelled out, so that a bundler makes a chunk of each. */
const LANGUAGES = new Map<string, () => Promise<{ default: ElementWording }>>([
  ["de", () => import("./de")],
  ["es", () => import("./es")],
  ["fr", () => import("./fr")],
  ["ja", () => import("./ja")],
  ["pt", () => import("./pt")],
  ["zh", () => import("./zh")],
]);

/** The built-in translation for a tag such as "pt-BR". There is none for English. */
export async function loadWording(lang: string): Promise<ElementWording | undefined> {
  const [language = ""] = lang.toLowerCase().split(/[-_]/);
  return (await LANGUAGES.get(language)?.())?.default;
}
