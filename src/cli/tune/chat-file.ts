import { isDay } from "../../shared/today";
import { messageOf } from "../../shared/errors";
import { isChatLine, readChatLine, type Line } from "./chat-lines";
import { readToolLine, type WrittenTool } from "./tool-lines";

export interface WrittenChat {
  readonly place: string;
  /** The date that the model is told, as YYYY-MM-DD. */
  today?: string;
  lines: Line[];
}

export interface WrittenSite {
  instructions?: string;
  today?: string;
  tools: WrittenTool[];
  chats: WrittenChat[];
}

/** Takes a message that starts with a file and line number. */
export type OnProblem = (problem: string) => void;

function readDate(text: string): string {
  if (!isDay(text)) throw new Error("A date must be a real one, as YYYY-MM-DD.");
  return text;
}

/** The sites in a file of chats. A chat with a bad line is reported once, and left out. */
export function readChatFile(file: string, text: string, onProblem: OnProblem): WrittenSite[] {
  let site: WrittenSite = { tools: [], chats: [] };
  let chat: WrittenChat | undefined;
  const sites = [site];
  const spoiled = new Set<WrittenChat>();

  function read(line: string, place: string): void {
    const [, setting, value = ""] = /^(instructions|today)\s*:\s*(.*)$/i.exec(line) ?? [];
    // A first chat with no tools above it needs no --- of its own.
    const startsChat = line.startsWith("---") || (!chat && site.tools.length === 0 && isChatLine(line));
    if (startsChat) site.chats.push((chat = { place, today: site.today, lines: [] }));
    if (line.startsWith("---")) return;
    if (line.startsWith("===")) {
      sites.push((site = { tools: [], chats: [] }));
      chat = undefined;
    } else if (setting && (chat ?? site.tools.length === 0)) {
      if (setting.toLowerCase() === "today") (chat ?? site).today = readDate(value);
      else site.instructions = [site.instructions ?? [], value].flat().join("\n");
    } else if (!chat) readToolLine(line, site.tools);
    else if (!spoiled.has(chat)) chat.lines.push(readChatLine(line, place, chat.lines));
  }

  text.split(/\r\n?|\n/).forEach((line, at) => {
    const place = `${file}:${at + 1}`;
    try {
      if (/^\s*[^\s#]/.test(line)) read(line.trim(), place);
    } catch (error) {
      onProblem(`${place}: ${messageOf(error)}`);
      if (chat) spoiled.add(chat);
    }
  });
  return sites
    .map((each) => ({
      ...each,
      chats: each.chats.filter((one) => one.lines.length > 0 && !spoiled.has(one)),
    }))
    .filter(({ chats }) => chats.length > 0);
}
