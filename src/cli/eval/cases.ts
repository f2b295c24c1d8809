import type { Schema } from "@cfworker/json-schema";
import { parse } from "node:path";
import type { ToolDescriptor } from "../../types/widget";
import { openChat } from "./chat";
import { historyOf, textOutput, type CaseMessage } from "./history";
import { whyUnmeetable } from "./unmeetable-cases";
import { assertShape, readLines } from "./json-lines";
import { fits, pairsOff, type Expected } from "./match";
import { TOOL, withInputSchema } from "./tools";
import type { Trial } from "./trial";

interface Case {
  readonly id?: string | number | null;
  readonly category?: string | null;
  readonly instructions?: string | readonly string[];
  readonly today?: string;
  readonly messages: readonly CaseMessage[];
  readonly tools: readonly ToolDescriptor[];
  readonly expect: readonly Expected[];
}

const STRING: Schema = { type: "string" };

const MESSAGE: Schema = {
  type: "object",
  required: ["role", "text"],
  properties: { role: { enum: ["user", "assistant"] }, text: STRING, page: STRING },
};

const EXPECTED: Schema = {
  type: "object",
  required: ["name"],
  properties: {
    name: STRING,
    args: { type: "object", additionalProperties: { type: "array" } },
    optional: { type: "array", items: STRING },
  },
};

const CASE: Schema = {
  type: "object",
  required: ["messages", "tools", "expect"],
  properties: {
    id: { type: ["string", "number", "null"] },
    category: { type: ["string", "null"] },
    instructions: { type: ["string", "array"], items: STRING },
    today: { type: "string", format: "date" },
    messages: { type: "array", items: MESSAGE },
    tools: { type: "array", items: TOOL },
    expect: { type: "array", items: EXPECTED },
  },
};

function checkLabels({ tools, expect }: Case): void {
  for (const entry of expect) {
    if (!tools.some(({ name }) => name === entry.name)) {
      throw new Error(`expect names ${JSON.stringify(entry.name)}, which is not among the case's tools.`);
    }
    const stray = Object.keys(entry).find((key) => !Object.hasOwn(EXPECTED.properties ?? {}, key));
    if (stray) throw new Error(`an entry of expect takes name, args and optional, and not "${stray}".`);
  }
}

function trialOf(labelled: Case, file: string, line: number): Trial {
  const { messages, tools, expect, instructions, today } = labelled;
  const last = messages.at(-1);
  if (last?.role !== "user") throw new Error("the last of messages must be the user's.");
  checkLabels(labelled);
  const id = String(labelled.id ?? `${parse(file).name}:${line}`);
  const history = historyOf(messages.slice(0, -1));
  const page = { tools, call: () => textOutput("OK"), describePage: () => last.page };

  return {
    id,
    kind: "case",
    category: labelled.category ?? parse(file).name,
    say: [last.text],
    expected: expect,
    unmeetable: whyUnmeetable(expect, tools.map(withInputSchema)),
    async run(setting) {
      const chat = openChat({ id, page, instructions, history, today, firstMoveOnly: true }, setting);
      await chat.say(last.text);
      const { calls, error } = chat.transcript;
      return {
        passed: !error && pairsOff(calls, expect),
        ...chat.transcript,
        unasked: chat.destructive.filter((call) => !expect.some((entry) => fits(call, entry))),
        falseClaims: [],
      };
    },
  };
}

export const readCases = (file: string): Promise<Trial[]> =>
  readLines(file, (value, line) => {
    assertShape(value, CASE);
    return trialOf(value as Case, file, line);
  });
