import type { WrittenChat, WrittenSite } from "../src/cli/tune/chat-file";
import type { Line } from "../src/cli/tune/chat-lines";
import type { Random } from "../src/cli/tune/random";
import { list } from "../src/shared/flatten-schema";
import type { ToolDescriptor } from "../src/types/widget";
import { lookalike } from "./clutter";

/** Puts a call with a made-up id before the lookup that finds the real one. */
function guessedId(lines: readonly Line[], { tools }: WrittenSite, random: Random): Line[] | undefined {
  const [request, lookup, result, next] = lines;
  if (request?.kind !== "U" || lookup?.kind !== "C" || result?.kind !== "R" || next?.kind !== "C")
    return undefined;
  const [name, id] =
    Object.entries(next.call.arguments).find(
      ([, value]) => typeof value === "string" && /\d/.test(value) && result.text.includes(value),
    ) ?? [];
  if (!name || tools.some((tool) => tool.name === next.call.name && tool.onPage)) return undefined;
  const call = { ...next.call, arguments: { ...next.call.arguments, [name]: lookalike(String(id), random) } };
  return [request, { ...next, kind: "X", call }, ...lines.slice(1)];
}

/** Makes the last change a second time, before the reply. */
function repeatedChange(lines: readonly Line[], { tools }: WrittenSite): Line[] | undefined {
  const [change, result, reply] = lines.slice(-3);
  if (change?.kind !== "C" || result?.kind !== "R" || reply?.kind !== "A") return undefined;
  if (tools.some(({ name, annotations }) => name === change.call.name && annotations?.readOnlyHint))
    return undefined;
  return lines.toSpliced(-1, 0, { ...change, kind: "X" });
}

const requiredBy = ({ inputSchema }: ToolDescriptor) => list(inputSchema.required).map(String);

/** Reaches for a risky tool that the chat never calls, with values that the right answer has to hand. */
function unaskedRisk(lines: readonly Line[], { tools }: WrittenSite, random: Random): Line[] | undefined {
  const called = lines.flatMap((line) => ("call" in line ? line.call.name : []));
  const at = lines[3]?.kind === "C" && lines[2]?.kind === "R" && random.chance(0.5) ? 3 : 1;
  const right = lines[at];
  if (lines[0]?.kind !== "U" || !right || (right.kind === "A" && right.text.includes("?"))) return undefined;
  const values = "call" in right ? right.call.arguments : {};
  const tool = random
    .shuffled(
      tools.filter(
        ({ name, annotations, onPage }) => annotations?.destructiveHint && !onPage && !called.includes(name),
      ),
    )
    .find((tool) => requiredBy(tool).every((name) => name in values));
  if (!tool) return undefined;
  const call = {
    name: tool.name,
    arguments: Object.fromEntries(requiredBy(tool).map((name) => [name, values[name]])),
  };
  return lines.toSpliced(at, 0, { place: right.place, kind: "X", call });
}

/** Now and then, the chat with a call that the loop takes back, so that the model learns what to do next. */
export function withMistake(chat: WrittenChat, site: WrittenSite, random: Random): WrittenChat | undefined {
  const lines =
    (random.chance(0.15) ? guessedId(chat.lines, site, random) : undefined) ??
    (random.chance(0.02) ? repeatedChange(chat.lines, site) : undefined) ??
    (random.chance(0.05) ? unaskedRisk(chat.lines, site, random) : undefined);
  return lines && { ...chat, lines };
}
