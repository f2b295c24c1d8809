import { messageOf } from "../../shared/errors";
import { readText } from "../read-text";
import { importSite } from "../eval/sites";
import { readChatFile, type OnProblem, type WrittenChat, type WrittenSite } from "./chat-file";
import { play, type Exchange, type ReplaySite } from "./replay-chat";
import { writtenPage } from "./scripted-page";

export interface PlayedChat extends Pick<WrittenChat, "today" | "lines"> {
  readonly exchanges: readonly Exchange[];
}

export async function readSites(files: readonly string[], onProblem: OnProblem): Promise<WrittenSite[]> {
  const sites: WrittenSite[] = [];
  for (const file of files) sites.push(...readChatFile(file, await readText(file), onProblem));
  return sites;
}

export const scriptedSite = ({ instructions, tools }: WrittenSite): ReplaySite => ({
  instructions,
  written: true,
  open: (script) => writtenPage(tools, script),
});

export const moduleSite = (file: string): Promise<ReplaySite> =>
  importSite(file, (site) => ({ instructions: site.instructions, written: false, open: () => site.open() }));

/** The chats that can be played. Each of the others is reported. */
export async function playAll(
  chats: readonly WrittenChat[],
  replaySite: ReplaySite,
  onProblem: OnProblem,
): Promise<PlayedChat[]> {
  const played: PlayedChat[] = [];
  for (const chat of chats) {
    try {
      played.push({ today: chat.today, lines: chat.lines, exchanges: await play(chat, replaySite) });
    } catch (error) {
      onProblem(messageOf(error));
    }
  }
  return played;
}
