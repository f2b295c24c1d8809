import { writeCall, type Call } from "../../../agent/markup";
import type { Prompt } from "../../../types/provider";
import { ground } from "../guide/grounding";
import { impressionOf } from "../guide/impression";
import { weighWords } from "../guide/lexicon";
import { plan, type Evidence, type Option } from "../guide/plan";
import { Prober } from "../guide/probes";
import { profilesOf, type Profile } from "../guide/profile";
import { situationOf } from "../guide/situation";
import { transcript } from "../guide/transcript";
import { confirmationOf, conversation, questionFor, ramblingCost } from "../guide/wording";
import type { Reply } from "../reply";
import type { Piece, Vocabulary } from "../vocabulary";
import type { Format } from "./format";

/** How a family writes calls, once the guide has shortlisted tools for it. */
export interface Caller {
  /** How much readier the model is to say "question" than "command" of a request that is neither. */
  readonly leanToQuestion: number;
  /** The score that a tool needs to be shortlisted. A model that can decline a call is shown more. */
  readonly bar: number;
  /** How many tools one prompt may hold. */
  readonly mostShown: number;
  render(prompt: Prompt, tools: readonly Profile[]): Piece[];
  /** `shortlist` is never empty, and its best option is first. */
  write(reply: Reply, prompt: Prompt, shortlist: readonly Option[]): Promise<Call[]>;
}

/** Calls to make, or words to say, or neither where the model should write the reply. */
interface Decision {
  readonly calls?: readonly Call[];
  readonly words?: string;
}

/** For a model too small to run a task by itself. The guide decides whether to act, and with what; the model fills in. */
export function guided(vocabulary: Vocabulary, caller: Caller): Format {
  const prober = new Prober(vocabulary);

  async function decide(reply: Reply, prompt: Prompt): Promise<Decision> {
    const situation = situationOf(prompt);
    const evidence: Evidence = {
      situation,
      profiles: profilesOf(prompt),
      words: weighWords(vocabulary, situation.request),
      impression: impressionOf(
        vocabulary,
        await prober.about(reply, situation.atRequest),
        caller.leanToQuestion,
      ),
    };
    const shortlist = plan(evidence, caller.bar);
    const written = shortlist.length > 0 ? await caller.write(reply, prompt, shortlist) : [];
    return vet(written, evidence);
  }

  return {
    render: (prompt) => transcript(vocabulary, prompt),
    detours: (prompt) => [
      conversation(vocabulary, prompt),
      ...(prompt.tools.length > 0
        ? [caller.render(prompt, largest(profilesOf(prompt), caller.mostShown))]
        : []),
    ],

    async warm(reply, { system }) {
      await reply.after(vocabulary.unfinished([{ role: "system", content: system }])).logits();
      await prober.blank(reply);
    },

    async answer(reply, prompt, output) {
      const { calls, words } = prompt.tools.length > 0 ? await decide(reply, prompt) : {};
      if (calls) calls.forEach(output.call);
      else if (words !== undefined) output.text(words);
      else
        await reply
          .after(conversation(vocabulary, prompt))
          .prose(output.text, ramblingCost(situationOf(prompt)));
    },
  };
}

function vet(written: readonly Call[], evidence: Evidence): Decision {
  const { attempts, heard } = evidence.situation;
  const calls: Call[] = [];
  for (const { name, arguments: given } of written) {
    const { values, missing } = ground(
      given,
      evidence.profiles.find(({ tool }) => tool.name === name)!,
      heard,
    );
    if (missing) return calls.length > 0 ? { calls } : { words: questionFor(missing) };
    const call = { name, arguments: values };
    if (![...attempts, ...calls].some((earlier) => writeCall(earlier) === writeCall(call))) calls.push(call);
  }
  if (calls.length > 0) return { calls };
  // After a failure the loop words the reply, so there is nothing to write.
  return { words: attempts.at(-1)?.failed ? "" : confirmationOf(evidence) };
}

const sizeOf = ({ tool }: Profile) => JSON.stringify(tool).length;
const largest = (profiles: Profile[], count: number) =>
  profiles.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, count);
