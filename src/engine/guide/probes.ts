import { wordsOf } from "../../agent/words";
import type { Logits } from "../network";
import type { Cost, Reply } from "../reply";
import type { Vocabulary } from "../vocabulary";
import type { Profile } from "./profile";
import { oneLine } from "./signature";
import { type Slot } from "./slots";
import { sayingsOf } from "./standards";
import { requestLine, transcript } from "./transcript";

/** The logits for the topic of a request, for that of one that says nothing, and for the request's kind. */
export interface Probes {
  readonly topic: Logits;
  readonly blank: Logits;
  readonly kind: Logits;
}

const MOST_SETTINGS = 4;
const LONGEST = { purpose: 140, request: 200, translation: 260 };

/** A tool's first sentence. That of a tool of nothing but settings says little, so the settings follow it. */
export function purposeOf({ tool, words, slots, looks }: Profile): string {
  const sentence = oneLine(tool.description).split(/(?<=\.) /)[0] || `${words.name.join(" ")}.`;
  const isSettings = !looks && slots.length <= MOST_SETTINGS && !slots.some(({ required }) => required);
  const settings = isSettings
    ? slots.flatMap(({ description }) => (description ? oneLine(description).replace(/\.?$/, ".") : []))
    : [];
  return [sentence, ...settings].join(" ").slice(0, LONGEST.purpose);
}

/** A translation that goes in circles has to end. */
const runningOn: Cost = (before, after) =>
  before.length > LONGEST.translation && !after.slice(1).includes('"') ? Infinity : 0;

/** Keeps the answers that were used last. */
function remembering<Answer>(count: number) {
  const answers = new Map<string, Answer>();
  return async (question: string, ask: () => Promise<Answer>): Promise<Answer> => {
    const answer = answers.get(question) ?? (await ask());
    // A map keeps the order of insertion, so its first key is the one unused for longest.
    answers.delete(question);
    answers.set(question, answer);
    if (answers.size > count) answers.delete(answers.keys().next().value!);
    return answer;
  };
}

/** Asks the model about a request. Every step needs the answers, and asking again would roll the cache back. */
export class Prober {
  private readonly logits = remembering<Logits>(12);
  private readonly likelihoods = remembering<number>(64);
  private readonly translations = remembering<string>(4);

  constructor(private readonly vocabulary: Vocabulary) {}

  blank(reply: Reply): Promise<Logits> {
    return this.ask(reply, [requestLine("N/A"), "Topic:"]);
  }

  async about(reply: Reply, exchange: readonly string[]): Promise<Probes> {
    return {
      blank: await this.blank(reply),
      topic: await this.ask(reply, [...exchange, "Topic:"]),
      kind: await this.ask(reply, [...exchange, "Kind:"]),
    };
  }

  /**
   * The log-probability of the request, from someone who wants this tool. Asked to pick a tool, a small model goes by
   * habit. This way round it has to account for every word of the request.
   */
  fit(reply: Reply, request: string, profile: Profile): Promise<number> {
    return this.given(reply, purposeOf(profile), request);
  }

  /** How much likelier the request is from someone who wants the tool with this value than without. */
  async support(
    reply: Reply,
    request: string,
    profile: Profile,
    { name }: Slot,
    value: unknown,
  ): Promise<number> {
    const purpose = purposeOf(profile);
    const detail = `${wordsOf(name).join(" ")}: ${(sayingsOf(value).at(-1) ?? [value]).join(" ")}`;
    const detailed = `${purpose.replace(/\.$/, "")} (${detail}).`;
    return (await this.given(reply, detailed, request)) - (await this.given(reply, purpose, request));
  }

  english(reply: Reply, request: string): Promise<string> {
    const lines = [requestLine(request.slice(0, LONGEST.request)), "English translation:"];
    return this.translations(request, async () => {
      reply.after(transcript(this.vocabulary, lines));
      return (await reply.value({ kind: "string" }, { before: " ", after: "\n" }, runningOn)) as string;
    });
  }

  private given(reply: Reply, purpose: string, request: string): Promise<number> {
    const lines = [`Purpose: ${purpose}`, "Request:"];
    const text = ` ${oneLine(request.slice(0, LONGEST.request))}`;
    return this.likelihoods(lines.join() + text, () =>
      reply.after(transcript(this.vocabulary, lines)).likelihood(text),
    );
  }

  private ask(reply: Reply, lines: readonly string[]): Promise<Logits> {
    return this.logits(lines.join("\n"), async () =>
      (await reply.after(transcript(this.vocabulary, lines)).logits()).slice(),
    );
  }
}
