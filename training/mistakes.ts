import { isNamed, chosenIn, typedWords } from "../src/agent/guards/choices";
import { fold } from "../src/agent/text/words";
import { isMarkedRisky } from "../src/agent/tools/risk";
import type { WrittenChat, WrittenSite } from "../src/cli/tune/chat-file";
import type { Line } from "../src/cli/tune/chat-lines";
import type { Random } from "../src/cli/tune/random";
import { list } from "../src/shared/flatten-schema";
import { fill } from "../src/shared/wording";
import type { ToolDescriptor } from "../src/types/widget";
import { lookalike } from "./clutter";
import { oneOf } from "./drills/language";

const NOT_FOUND = `Not found: {id}|No such record.|Unknown {name} "{id}"|{"error":"not_found"}|Invalid {name}.|404|Nothing matches {id}|No existe.|Nicht gefunden: {id}|Introuvable.`;

/** Reads a chat that opens with a lookup, and then a call with an id from its result. */
function lookedUp(lines: readonly Line[], { tools }: WrittenSite) {
  const [request, lookup, result, next] = lines;
  if (request?.kind !== "U" || lookup?.kind !== "C" || result?.kind !== "R" || next?.kind !== "C")
    return undefined;
  const [name, id] =
    Object.entries(next.call.arguments)
      .map(([name, value]) => [name, value, String(value)] as const)
      .find(([, , text]) => /\d/.test(text) && result.text.includes(text) && !request.text.includes(text)) ??
    [];
  if (!name || tools.some((tool) => tool.name === next.call.name && tool.onPage)) return undefined;
  const withId = (wrong: unknown): Line => ({
    ...next,
    kind: "X",
    call: { ...next.call, arguments: { ...next.call.arguments, [name]: wrong } },
  });
  return { request, result, name, id, withId };
}

/** Puts a call with a made-up id before the lookup that finds the real one, or just after it. */
function guessedId(lines: readonly Line[], site: WrittenSite, random: Random): Line[] | undefined {
  const found = lookedUp(lines, site);
  if (!found) return undefined;
  const guess = typeof found.id === "number" ? random.between(1, 3) : lookalike(String(found.id), random);
  return lines.toSpliced(random.chance(0.7) ? 1 : 3, 0, found.withId(guess));
}

/** Passes the visitor's word for a record as its id, which the site refuses. Left alone, the model then tries it again. */
function nameForId(lines: readonly Line[], site: WrittenSite, random: Random): Line[] | undefined {
  const found = lookedUp(lines, site);
  if (typeof found?.id !== "string") return undefined;
  const { request, result, name, withId } = found;
  const words = request.text.match(/\p{L}{4,}/gu) ?? [];
  const id = words.findLast((word) => fold(result.text).includes(fold(word))) ?? words.at(-1);
  if (!id) return undefined;
  const text = fill(oneOf(random, NOT_FOUND), { id, name });
  const attempt: Line[] = [withId(id), { place: request.place, kind: "E", text }];
  return lines.toSpliced(1, 0, ...attempt, ...(random.chance(0.2) ? attempt : []));
}

/** Makes the last change a second time, before the reply. */
function repeatedChange(lines: readonly Line[], { tools }: WrittenSite): Line[] | undefined {
  const [change, result, reply] = lines.slice(-3);
  if (change?.kind !== "C" || result?.kind !== "R" || reply?.kind !== "A") return undefined;
  if (tools.some(({ name, annotations }) => name === change.call.name && annotations?.readOnlyHint))
    return undefined;
  return lines.toSpliced(-1, 0, { ...change, kind: "X" });
}

/** Picks another of a list's choices than the one that the visitor named, just before the right call. */
function wrongChoice(lines: readonly Line[], { tools }: WrittenSite, random: Random): Line[] | undefined {
  const at = lines.findLastIndex((line, index) => line.kind === "C" && lines[index - 1]?.kind !== "C");
  const right = lines[at];
  const request = lines.slice(0, at).findLast(({ kind }) => kind === "U");
  if (right?.kind !== "C" || request?.kind !== "U") return undefined;
  const { name, arguments: values } = right.call;
  const tool = tools.find((each) => each.name === name);
  // A risky call would be refused as one that nobody asked for, and not for its choice.
  if (!tool || isMarkedRisky(tool)) return undefined;
  const picked = random
    .shuffled(chosenIn(values, tool.inputSchema))
    .find(
      (each) =>
        values[each.name] === each.chosen.value && isNamed(each, typedWords([{ typed: request.text }])),
    );
  if (!picked) return undefined;
  const call = { name, arguments: { ...values, [picked.name]: random.pick(picked.others).value } };
  return lines.toSpliced(at, 0, { place: right.place, kind: "X", call });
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

/** Now and then, the chat with a call that the loop or the site refuses, so that the model learns what to do next. */
export function withMistake(chat: WrittenChat, site: WrittenSite, random: Random): WrittenChat | undefined {
  const lines =
    (random.chance(0.15) ? guessedId(chat.lines, site, random) : undefined) ??
    (random.chance(0.15) ? nameForId(chat.lines, site, random) : undefined) ??
    (random.chance(0.1) ? wrongChoice(chat.lines, site, random) : undefined) ??
    (random.chance(0.02) ? repeatedChange(chat.lines, site) : undefined) ??
    (random.chance(0.05) ? unaskedRisk(chat.lines, site, random) : undefined);
  return lines && { ...chat, lines };
}
