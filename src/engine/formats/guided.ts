import { writeCall, type Call } from "../../agent/markup";
import type { Prompt } from "../../types/provider";
import { gather, type Evidence } from "../guide/evidence";
import { contenders, optionsOf, rescored, type Option } from "../guide/options";
import { plan, runnerUp } from "../guide/plan";
import { Prober } from "../guide/probes";
import { profilesOf, type Profile } from "../guide/profile";
import { questionFor } from "../guide/questions";
import { situationOf } from "../guide/situation";
import { exchange, transcript } from "../guide/transcript";
import type { Brief } from "../guide/values/brief";
import type { Written } from "../guide/values/calls";
import { conversation, ramblingCost } from "../guide/conversation";
import { sourceOf, WHOLE_CHARS } from "../guide/source";
import { afterword, confirmations, settledReply } from "../guide/wording";
import type { Reply } from "../reply";
import type { Piece, Vocabulary } from "../vocabulary";
import type { Format, Output } from "./format";

/** How a family writes calls, once the guide has chosen a tool for it. */
export interface Caller {
  /** How much readier the model is to say "question" than "command" of a request that is neither. */
  readonly leanToQuestion: number;
  /** The score that a tool needs to be tried. A model that can decline a call is shown more. */
  readonly bar: number;
  /** Whether it can work out a value that the request only means, and answer from a text without misquoting it. */
  readonly trusted: boolean;
  /** `result` is the part of the last result that the model has to see, if any. */
  render(setting: Pick<Evidence, "system" | "situation">, profile: Profile, result?: string): Piece[];
  write(reply: Reply, brief: Brief): Promise<Written>;
}

/** Calls to make, or words to say, or neither where the model should write the reply. */
interface Decision {
  readonly calls?: readonly Call[];
  readonly words?: string;
}

/** For a model too small to run a task by itself. The guide decides whether to act, and with what; the model fills in. */
export function guided(vocabulary: Vocabulary, caller: Caller): Format {
  const prober = new Prober(vocabulary);

  async function rank(reply: Reply, evidence: Evidence): Promise<readonly Option[]> {
    const options = optionsOf(evidence);
    const fits = new Map<Option, number>();
    for (const option of contenders(options, evidence, caller.trusted ? 6 : 4))
      fits.set(option, await prober.fit(reply, evidence.english, option.profile));
    return rescored(options, fits);
  }

  /** The planned tool's calls. Where it lacks a value, a close runner-up is tried before the person is asked. */
  async function write(reply: Reply, evidence: Evidence, options: readonly Option[]): Promise<Written> {
    const first = plan(options, evidence, caller.bar);
    if (!first) return { calls: [] };
    const written = await caller.write(reply, briefFor(reply, evidence, first));
    const second = written.missing && runnerUp(first, options, evidence, caller.bar);
    const other = second && (await caller.write(reply, briefFor(reply, evidence, second)));
    return other?.calls.length ? other : written;
  }

  const briefFor = (reply: Reply, evidence: Evidence, option: Option): Brief => ({
    ...evidence,
    option,
    trusted: caller.trusted,
    support: (slot, value) => prober.support(reply, evidence.english, option.profile, slot, value),
  });

  async function decide(reply: Reply, evidence: Evidence): Promise<Decision> {
    const { attempts } = evidence.situation;
    const options = await rank(reply, evidence);
    const { calls: written, missing } = await write(reply, evidence, options);
    if (missing) return { words: [...confirmations(evidence), questionFor(missing)].join("\n") };
    const made = attempts.map(writeCall);
    const calls = [...new Map(written.map((call) => [writeCall(call), call]))].flatMap(([text, call]) =>
      made.includes(text) ? [] : call,
    );
    if (calls.length > 0) return { calls };
    // After a failure the loop words the reply, so there is nothing to write.
    return {
      words: attempts.at(-1)?.failed ? "" : settledReply(evidence, caller.trusted, options[0]?.score),
    };
  }

  async function speak(reply: Reply, prompt: Prompt, output: Output, evidence?: Evidence) {
    const source = evidence && sourceOf(evidence);
    let answer = "";
    const say = (piece: string) => {
      answer += piece;
      output.text(piece);
    };
    const cost = ramblingCost(evidence?.situation ?? situationOf(prompt));
    await reply.after(conversation(vocabulary, prompt, source)).prose(say, cost);
    if (source) say(afterword(answer, source, evidence));
  }

  return {
    render: (prompt) => transcript(vocabulary, exchange(situationOf(prompt))),

    detours(prompt) {
      const situation = situationOf(prompt);
      const sizes = prompt.tools.map((tool) => JSON.stringify(tool).length);
      const at = sizes.indexOf(Math.max(...sizes));
      const calls = profilesOf({ system: "", tools: prompt.tools.slice(at, at + 1) }).map((profile) =>
        caller.render({ system: prompt.system, situation }, profile),
      );
      return [
        conversation(vocabulary, prompt, situation.attempts.at(-1)?.result.slice(0, WHOLE_CHARS)),
        ...calls,
      ];
    },

    async warm(reply, { system }) {
      await reply.after(vocabulary.unfinished([{ role: "system", content: system }])).logits();
      await prober.blank(reply);
    },

    async answer(reply, prompt, output) {
      const sources = { vocabulary, prober, leanToQuestion: caller.leanToQuestion };
      const evidence = prompt.tools.length > 0 ? await gather(sources, reply, prompt) : undefined;
      const { calls, words } = evidence ? await decide(reply, evidence) : {};
      if (calls) calls.forEach(output.call);
      else if (words !== undefined) output.text(words);
      else await speak(reply, prompt, output, evidence);
    },
  };
}
