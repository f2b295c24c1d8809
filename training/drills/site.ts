import type { Random } from "../../src/cli/tune/random";
import { RISKS, WRITES, type Action } from "./actions";
import { distinct, SPELLINGS, type Spelling } from "./figures";
import { capital, oneOf, type Voice } from "./language";
import { idMaker, layout, type Row } from "./layouts";
import type { Subject } from "./subjects";

export interface Site {
  random: Random;
  subject: Subject;
  spelling: Spelling;
  tools: string[];
  write: Action;
  risk: Action;
  /** Names a tool in this site's style, from a choice of verbs and of nouns. */
  toolName: (verbs: string, nouns: string) => string;
  ids: (count: number) => string[];
  list: (rows: Row[]) => string[];
  act: (action: Action, row: Row) => string[];
}

/** Tools to add to a site, and a writer of chats that use them. */
export interface Extra {
  tools: string[];
  chat: (voice: Voice) => string[];
}

export const call = (tool: string, input: object): string => `C: ${tool} ${JSON.stringify(input)}`;

const NAMINGS: ((verb: string, noun: string) => string)[] = [
  (verb, noun) => `${verb}_${noun}`,
  (verb, noun) => verb + capital(noun),
  (verb, noun) => `${verb}-${noun}`,
  (verb, noun) => `${noun}.${verb}`,
  (verb, noun) => `${noun}_${verb}`,
];

export function createSite(random: Random, subject: Subject): Site {
  const { noun } = subject;
  const plural = subject.plural.en;
  const naming = random.pick(NAMINGS);
  const toolName = (verbs: string, nouns: string) => naming(oneOf(random, verbs), oneOf(random, nouns));
  const { numeric, make } = idMaker(random);
  const idKey = oneOf(random, "id|id|ref|code|key");
  const parameter = random.pick([idKey, idKey, `${noun}${capital(idKey)}`, `${noun}_${idKey}`]);
  const show = layout(random, idKey, numeric, plural);
  const query = random.chance(0.3) ? oneOf(random, "query|q|text") : undefined;
  const lister = query ? toolName("search|find", "site|listings") : toolName("list|get|browse|show", plural);
  const write = random.pick(WRITES);
  const risk = random.pick(RISKS);
  const writer = toolName(write.verbs, noun);
  const risker = toolName(risk.verbs, noun);
  const takesId = `\n  ${parameter}: ${numeric ? "integer" : "string"}${random.chance(0.4) ? ` From ${lister}` : ""}`;
  const result = random.pick<(done: string, row: Row) => string>([
    () => "ok",
    (done) => JSON.stringify({ [done]: true }),
    (done, row) => `${capital(done)}: ${row.name}.`,
    (done, row) => `${row.id} ${done}`,
  ]);
  return {
    random,
    subject,
    spelling: random.pick(SPELLINGS),
    write,
    risk,
    toolName,
    tools: [
      query
        ? `read ${lister}: Search the listings.\n  ${query}: string`
        : `read ${lister}: ${oneOf(random, `List the ${plural}.|All ${plural}.|Current ${plural}.`)}`,
      `write ${writer}: ${oneOf(random, write.description)}${takesId}`,
      `risky ${risker}: ${oneOf(random, risk.description)}${takesId}`,
    ],
    ids: (count) => distinct(count, make),
    list: (rows) => [call(lister, query ? { [query]: noun } : {}), `R: ${show(rows)}`],
    act: (action, row) => [
      call(action === risk ? risker : writer, { [parameter]: numeric ? Number(row.id) : row.id }),
      `R: ${result(action.done, row)}`,
    ],
  };
}

const STARTS = "Al|Bel|Cor|Dal|El|Fen|Gal|Hal|Ka|Lin|Mar|Nor|Os|Pen|Ros|Sol|Tor|Ver|Wil";
const ENDS = "der|ton|va|den|mont|by|ra|wick|lo|na";

/** Made-up names. Those that are `alike` differ only in their ending. */
export function stems(random: Random, count: number, alike: boolean): string[] {
  const start = oneOf(random, STARTS);
  return distinct(count, () => (alike ? start : oneOf(random, STARTS)) + oneOf(random, ENDS));
}
