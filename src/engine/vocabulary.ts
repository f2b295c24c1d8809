import { PreTrainedTokenizer } from "@huggingface/transformers";

/** Text, or a control token by id. No text encodes to a control token, whatever it spells. */
export type Piece = string | number;

export interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  decoder?: { type: string } | null;
}

export interface TemplateMessage {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

/** Private-use characters, which no template trims or rewrites. */
const placeholder = (index: number) => `\uE000${index}\uE001`;
const PLACEHOLDER = "\uE000\\d+\uE001";

const TEXTS_REMEMBERED = 256;

export class Vocabulary {
  readonly byteLevel: boolean;
  /** Whether the chat template can start a reply with a `<think>` block. */
  readonly thinks: boolean;
  private readonly tokenizer: PreTrainedTokenizer;
  private readonly controls: ReadonlyMap<string, number>;
  private readonly controlIds: ReadonlySet<number>;
  private readonly markup: RegExp;
  private readonly remembered = new Map<string, number[]>();

  /** `stops` are the tokens that end a reply. */
  constructor(
    file: TokenizerFile,
    config: { readonly chat_template?: unknown },
    readonly stops: readonly number[],
  ) {
    // Gemma's line breaks and runs of spaces are added tokens, but are text and not control tokens.
    const blanks = file.added_tokens.filter(
      ({ content, id }) => content.trim() === "" && !stops.includes(id),
    );
    const controls = file.added_tokens.filter((token) => !blanks.includes(token));
    // A tokenizer looks for its added tokens in any text that it is given, so it is told of no control token.
    this.tokenizer = new PreTrainedTokenizer({ ...file, added_tokens: blanks }, config);
    this.controls = new Map(controls.map(({ content, id }) => [content, id]));
    this.controlIds = new Set(this.controls.values());
    this.byteLevel = file.decoder?.type === "ByteLevel";
    // A template that never thinks may still name `<think>` earlier on, to take it out of past replies.
    const template = JSON.stringify(config.chat_template ?? "");
    this.thinks = template.includes("enable_thinking") || /add_generation_prompt.*<think>/.test(template);
    const names = [...this.controls.keys()].sort((a, b) => b.length - a.length);
    const literals = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.markup = new RegExp(`(${[PLACEHOLDER, ...literals].join("|")})`);
  }

  has(control: string): boolean {
    return this.controls.has(control);
  }

  /** Reads a format's own fixed text, in which control tokens are spelled out. */
  fixed(markup: string): Piece[] {
    return markup.split(this.markup).flatMap((part) => this.controls.get(part) ?? (part || []));
  }

  /** Renders messages by the model's chat template, up to the start of the reply. The template never sees their text. */
  chat(messages: readonly TemplateMessage[]): Piece[] {
    const contents = new Map(messages.map(({ content }, at) => [placeholder(at), content]));
    const blanks = messages.map(({ role }, at) => ({ role, content: placeholder(at) }));
    const markup = this.tokenizer.apply_chat_template(blanks, {
      tokenize: false,
      add_generation_prompt: true,
    });
    return this.fixed(markup).map((piece) =>
      typeof piece === "string" ? (contents.get(piece) ?? piece) : piece,
    );
  }

  encode(pieces: readonly Piece[]): number[] {
    // Neighbouring texts are joined first, since a token can span them.
    const joined: Piece[] = [];
    for (const piece of pieces) {
      const last = joined.at(-1);
      if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
      else joined.push(piece);
    }
    return joined.flatMap((piece) => (typeof piece === "string" ? this.tokensOf(piece) : piece));
  }

  /** Each step's prompt repeats the messages of the one before, so recent texts' tokens are cached. */
  private tokensOf(text: string): number[] {
    const tokens = this.remembered.get(text) ?? this.tokenizer.encode(text, { add_special_tokens: false });
    if (this.remembered.size >= TEXTS_REMEMBERED) this.remembered.clear();
    this.remembered.set(text, tokens);
    return tokens;
  }

  /** `pieces` for a person to read, with control tokens spelled out. */
  spell(pieces: readonly Piece[]): string {
    const names = new Map([...this.controls].map(([name, id]) => [id, name]));
    return pieces.map((piece) => (typeof piece === "string" ? piece : names.get(piece))).join("");
  }

  /** Control tokens have no text. */
  decode(tokens: readonly number[]): string {
    const text = tokens.filter((token) => !this.controlIds.has(token));
    return text.length ? this.tokenizer.decode(text, { clean_up_tokenization_spaces: false }) : "";
  }

  /** Each text token as the tokenizer spells it, by id. Control tokens and gaps are "". */
  spellings(): string[] {
    const spellings: (string | undefined)[] = [];
    for (const [spelling, id] of this.tokenizer.get_vocab()) spellings[id] = spelling;
    for (const id of this.controlIds) spellings[id] = "";
    return Array.from(spellings, (spelling) => spelling ?? "");
  }
}
