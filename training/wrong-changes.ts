import type { WrittenChat, WrittenSite } from "../src/cli/tune/chat-file";
import type { Random } from "../src/cli/tune/random";

const SHARE_OF_CHANGES = 0.4;
/** A reply must be in the visitor's language, so only English chats are crossed. */
const ENGLISH = /\b(the|is|are|your|now|I)\b/;

/**
 * Crosses a site's one-change chats, so that one's request gets another's call, result and reply. Only the reply is
 * taught: after a wrong change, say what was done, and not what was asked for.
 */
export function wrongChanges({ tools, chats }: WrittenSite, random: Random): WrittenChat[] {
  const changes = chats.flatMap((chat) => {
    const [request, change, result, reply] = chat.lines;
    if (request?.kind !== "U" || change?.kind !== "C" || result?.kind !== "R" || reply?.kind !== "A")
      return [];
    const isLookup = tools.find(({ name }) => name === change.call.name)?.annotations?.readOnlyHint;
    return isLookup || !ENGLISH.test(reply.text) ? [] : { chat, request, change, result, reply };
  });
  return changes.flatMap(({ chat, request, change: right }) => {
    const others = random.shuffled(changes.filter(({ change }) => change !== right));
    // The right tool with wrong values is the mistake that a reply most often hides.
    const other = others.find(({ change }) => change.call.name === right.call.name) ?? others[0];
    if (!other || !random.chance(SHARE_OF_CHANGES)) return [];
    return { ...chat, lines: [request, { ...other.change, kind: "X" as const }, other.result, other.reply] };
  });
}
