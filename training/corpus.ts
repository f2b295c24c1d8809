import type { OnProblem, WrittenSite } from "../src/cli/tune/chat-file";
import { examplesOf, groupOf, type Group } from "../src/cli/tune/examples";
import type { Random } from "../src/cli/tune/random";
import { playAll, scriptedSite, type PlayedChat } from "../src/cli/tune/replay-sites";
import type { Vocabulary } from "../src/engine/vocabulary";
import { askingGroups } from "./asking";
import { withClutter } from "./clutter";
import { withCodedChoices } from "./coded-choices";
import { dayOf } from "./dates";
import { withLastResult } from "./last-result";
import { withMistake } from "./mistakes";
import { wrongChanges } from "./wrong-changes";

/** One site's chats, varied by `random`: as one group, and as questions on what each message asks for. */
export async function siteGroups(
  written: WrittenSite,
  random: Random,
  vocabulary: Vocabulary,
  onProblem: OnProblem,
): Promise<Group[]> {
  const site = withClutter(withCodedChoices(written, random), random);
  const replaySite = scriptedSite(site);
  const played: PlayedChat[] = [];
  for (const undated of site.chats) {
    const chat = { ...withLastResult(undated, random), today: dayOf(undated, random) };
    const mistaken = withMistake(chat, site, random);
    // The loop does not catch every mistake. Where it would not, the chat is played as it was written.
    const caught = mistaken ? await playAll([mistaken], replaySite, () => undefined) : [];
    // A first step that was a mistake teaches nothing, so the right one is shown as well.
    if (caught[0]?.lines[1]?.kind === "X")
      caught.push(...(await playAll([{ ...chat, lines: chat.lines.slice(0, 2) }], replaySite, onProblem)));
    played.push(...(caught.length > 0 ? caught : await playAll([chat], replaySite, onProblem)));
  }
  // Those that a guard would stop are left out.
  const crossed = await playAll(wrongChanges(site, random), replaySite, () => undefined);
  const examples = [...played, ...crossed].flatMap(({ exchanges, today }) =>
    examplesOf(exchanges, today, vocabulary),
  );
  return [groupOf(examples), ...askingGroups(played, random, vocabulary)];
}
