import type { Prompt } from "../../../types/provider";
import type { Logits } from "../network";
import type { Reply } from "../reply";
import type { Vocabulary } from "../vocabulary";
import { transcript } from "./transcript";

/** The logits for the topic of a request, for that of one that says nothing, and for the request's kind. */
export interface Probes {
  readonly topic: Logits;
  readonly blank: Logits;
  readonly kind: Logits;
}

type Chat = Pick<Prompt, "messages">;

const BLANK: Chat = { messages: [{ role: "user", content: "N/A" }] };
const ANSWERS_KEPT = 12;

/** Asks the model about a request. Every step needs the answers, and asking again would roll the cache back. */
export class Prober {
  private readonly answers = new Map<string, Logits>();

  constructor(private readonly vocabulary: Vocabulary) {}

  blank(reply: Reply): Promise<Logits> {
    return this.ask(reply, BLANK, "Topic:");
  }

  async about(reply: Reply, chat: Chat): Promise<Probes> {
    return {
      blank: await this.blank(reply),
      topic: await this.ask(reply, chat, "Topic:"),
      kind: await this.ask(reply, chat, "Kind:"),
    };
  }

  private async ask(reply: Reply, chat: Chat, line: string): Promise<Logits> {
    const prompt = transcript(this.vocabulary, chat, line);
    const key = prompt.join();
    const logits = this.answers.get(key) ?? (await reply.after(prompt).logits()).slice();
    // A map keeps the order of insertion, so its first key is the one unused for longest.
    this.answers.delete(key);
    this.answers.set(key, logits);
    if (this.answers.size > ANSWERS_KEPT) this.answers.delete(this.answers.keys().next().value!);
    return logits;
  }
}
