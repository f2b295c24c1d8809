import type { SitePage } from "../eval/chat";
import type { Line } from "./chat-lines";
import type { WrittenTool } from "./tool-lines";

/** A page that plays a chat's own `R`, `E`, `P`, `+` and `-` lines, taking them from the front of `script`. */
export function writtenPage(tools: readonly WrittenTool[], script: Line[]): SitePage {
  const offered = new Set(tools.filter(({ onPage }) => !onPage).map(({ name }) => name));
  let note: string | undefined;

  /** Applies the lines that change the page, up to the next that does not. */
  function turnPage(): void {
    for (let [line] = script; line && "+-P".includes(line.kind); [line] = script) {
      if (line.kind === "P") note = line.text;
      for (const name of "names" in line ? line.names : []) {
        if (!tools.some((tool) => tool.name === name)) throw new Error(`The site has no tool named ${name}.`);
        if (line.kind === "+") offered.add(name);
        else offered.delete(name);
      }
      script.shift();
    }
  }

  return {
    get tools() {
      return tools.filter(({ name }) => offered.has(name));
    },
    describePage() {
      turnPage();
      return note;
    },
    call() {
      const [line] = script;
      // A chat may end on a call.
      if (!line) return { content: [] };
      if (line.kind !== "R" && line.kind !== "E")
        throw new Error("Each C line needs an R or E line before this.");
      script.shift();
      turnPage();
      return { content: [{ type: "text", text: line.text }], isError: line.kind === "E" };
    },
  };
}
