import { messageOf } from "../../shared/errors";
import { isDoubt } from "../../agent/guards/doubts";
import { numbersPrompt } from "../../agent/guards/figures";
import { leaves } from "../../agent/guards/argument-values";
import { writeCall, type Call } from "../../shared/call-syntax";
import { errorText } from "../../agent/results/outcome";
import { isRisky } from "../../agent/tools/risk";
import type { LocalProvider, Prompt } from "../../types/provider";
import { callPage, openChat, type SitePage } from "../eval/chat";
import type { WrittenChat } from "./chat-file";
import type { Line } from "./chat-lines";

/** What the model is asked at one step, and what the chat has it answer. */
export interface Exchange {
  readonly prompt: Prompt;
  /** Absent after a chat's last change, where any reply is right and only another call is wrong. */
  readonly answer?: string;
  /** A mistake, shown only for the sake of what follows it. */
  readonly wrong?: boolean;
}

export interface ReplaySite {
  readonly instructions?: string | readonly string[];
  /** Whether the chat holds its own results. Only then can two calls in a row be told to be made together. */
  readonly written: boolean;
  /** `script` is the chat's remaining lines. */
  open(script: Line[]): SitePage | Promise<SitePage>;
}

type CallLine = Extract<Line, { call: Call }>;

const MOST_STEPS = 20;
/** The guards count the date's figures as known, so a chat's check must not depend on the day that it is run. */
const PLAIN_DAY = "2030-01-01";

const offers = ({ tools }: Prompt, name: string) => tools.some((tool) => tool.name === name);

const figuresOf = ({ call }: CallLine) =>
  leaves("", call.arguments).flatMap(({ value }) => Number(value) || []);

/**
 * Runs a chat through the real loop, with its lines in place of a model, so that training sees exactly the prompts
 * that the model will. Throws, with the place and the cause, where the loop or the site would not go along with it.
 */
export async function play(
  { lines, today = PLAIN_DAY }: WrittenChat,
  replaySite: ReplaySite,
): Promise<Exchange[]> {
  const script = [...lines];
  const exchanges: Exchange[] = [];
  let calls: CallLine[] = [];
  let problem: string | undefined;
  const fail = (line: Line | undefined, cause: string) =>
    (problem ??= `${(line ?? lines.at(-1))?.place}: ${cause}`);

  /** Whether the last call is one that a guard must refuse. An `X` line that has a result reaches the site instead. */
  let isForGuards = false;

  /** Checks that the last calls fared as written: each reached the site, unless it was for the guards. */
  function settleCalls(): void {
    const refused = chat.transcript.refused.splice(0);
    for (const line of calls.splice(0)) {
      const error = refused.find(({ name }) => name === line.call.name)?.error;
      if (!isForGuards && error) fail(line, `This call would not run. ${error}`);
      if (isForGuards && !error) fail(line, "This call would run, so it cannot be an X line.");
    }
  }

  function answer(prompt: Prompt): string {
    // Where a right call's figure is in no digits, the person must have said it in words.
    if (prompt.system === numbersPrompt("").system)
      return isForGuards ? "" : calls.flatMap(figuresOf).join(", ");
    if (isDoubt(prompt)) return isForGuards ? "no" : "yes";
    const last = exchanges.at(-1)?.prompt.tools.find(({ name }) => name === calls.at(-1)?.call.name);
    settleCalls();
    const line = problem ? undefined : script.shift();
    // Otherwise chats that end on a call would show only the times when a change is followed by another.
    if (!line && last && isRisky(last)) exchanges.push({ prompt });
    if (!line) return "";
    if (isForGuards && line.kind === "C" && line.call.name === last?.name && !offers(prompt, last.name))
      fail(line, "This tool is withheld here, because the same X line came twice.");
    isForGuards = line.kind === "X" && script[0]?.kind !== "R" && script[0]?.kind !== "E";
    if (line.kind === "C" || line.kind === "X") calls = [line];
    else if (line.kind !== "A")
      fail(
        line,
        replaySite.written ? "A C or A line must come first." : "With --site, the site supplies this line.",
      );
    while (replaySite.written && line.kind === "C" && script[0]?.kind === "C")
      calls.push(script.shift() as CallLine);
    const text = line.kind === "A" ? line.text : calls.map(({ call }) => writeCall(call)).join("");
    exchanges.push({ prompt, answer: text, wrong: line.kind === "X" });
    return text;
  }

  const provider: LocalProvider = {
    id: "chat",
    label: "A written chat",
    availability: () => Promise.resolve({ state: "available" }),
    prepare: () => Promise.resolve(),
    generate: (prompt) => Promise.resolve({ text: answer(prompt), answersDoubts: true }),
  };
  const site = await replaySite.open(script);
  const page: SitePage = {
    get tools() {
      return site.tools;
    },
    describePage: (before) => site.describePage?.(before),
    async call(name, input) {
      if (isForGuards) return { content: [] };
      try {
        const { output } = await callPage(site, { name, input });
        // The writer could not see the result, so a reply after an error is most likely a claim of success.
        if (output.isError && !replaySite.written && script[0]?.kind === "A")
          throw new Error(`The site refused this call: ${errorText(output)}`);
        return output;
      } catch (error) {
        throw new Error(fail(replaySite.written ? script[0] : calls[0], messageOf(error)), { cause: error });
      }
    },
  };
  const scene = { id: "", page, instructions: replaySite.instructions, today };
  const chat = openChat(scene, { provider, extraTools: [], maxSteps: MOST_STEPS });

  while (script.length > 0 && !problem) {
    try {
      if (replaySite.written) site.describePage?.(undefined);
      const line = script.shift();
      if (line?.kind === "U") await chat.say(line.text);
      else if (line?.kind !== "V" || replaySite.written)
        fail(
          line,
          replaySite.written ? "A V line needs --site." : "With --site, the site supplies this line.",
        );
      else if ((await callPage(site, { name: line.call.name, input: line.call.arguments })).output.isError)
        fail(line, "The site refused this.");
      if (chat.transcript.error) fail(line, chat.transcript.error);
    } catch (error) {
      fail(script[0], messageOf(error));
    }
  }
  if (!exchanges.length || lines.at(-1)?.kind === "U") fail(undefined, "The chat ends with no answer.");
  if (problem) throw new Error(problem);
  return exchanges;
}
