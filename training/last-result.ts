import { readable } from "../src/agent/tools/label";
import type { WrittenChat } from "../src/cli/tune/chat-file";
import type { Random } from "../src/cli/tune/random";
import type { Call } from "../src/shared/call-syntax";

/** A success, in one of the ways that pages report it. */
function success({ name, arguments: values }: Call, random: Random): string {
  const reference = `${random.pick(["RF-", "n_", "TX", "#"])}${random.between(100, 9999)}`;
  const listed = Object.entries(values).map(([key, value]) => `${key} ${JSON.stringify(value)}`);
  return random.pick([
    "Done.",
    '{"ok":true}',
    JSON.stringify({ status: "saved", ...values }),
    JSON.stringify({ reference, ...values }),
    `Confirmed. Your reference is ${reference}.`,
    `${readable(name)}: ${listed.join(", ") || "done"}.`,
  ]);
}

/** Gives results to the calls that a chat ends on, so that the model learns to stop after results of any kind. */
export function withLastResult(chat: WrittenChat, random: Random): WrittenChat {
  const unanswered = chat.lines.slice(chat.lines.findLastIndex(({ kind }) => kind !== "C") + 1);
  const results = unanswered.flatMap((line) =>
    "call" in line ? { place: line.place, kind: "R" as const, text: success(line.call, random) } : [],
  );
  return { ...chat, lines: [...chat.lines, ...results] };
}
