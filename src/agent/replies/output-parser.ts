import { isRecord } from "../../shared/errors";
import { parseExactly } from "../../shared/exact-json";
import { CALL_CLOSE, CALL_OPEN, type Call } from "../../shared/call-syntax";
import { isRunaway } from "./repetition";

const THINK_OPEN = "<think>";
const THINK_CLOSE = "</think>";
const TAGS = [CALL_OPEN, CALL_CLOSE, THINK_OPEN, THINK_CLOSE];
const REPLY_CHARS = 64_000;

export interface ParsedOutput {
  readonly text: string;
  readonly calls: readonly Call[];
  /** The model began a call that cannot be read, or that was cut short. */
  readonly garbled: boolean;
}

/** Forgives what models put around and inside a call: fences, a list, other names, arguments as a string. */
function parseCalls(body: string): Call[] {
  const objects = parseExactly(`[${body.slice(body.indexOf("{"), body.lastIndexOf("}") + 1)}]`) as unknown[];
  if (objects.length === 0) throw new SyntaxError("The call is empty.");
  return objects.map((object) => {
    const call = isRecord(object) && isRecord(object.function) ? object.function : object;
    if (!isRecord(call) || typeof call.name !== "string") throw new SyntaxError("The call has no name.");
    const given = call.arguments ?? call.parameters ?? call.args ?? call.input ?? {};
    const values: unknown = typeof given === "string" ? parseExactly(given || "{}") : given;
    if (!isRecord(values)) throw new SyntaxError("The call's arguments are not an object.");
    return { name: call.name, arguments: values };
  });
}

/** Splits a model's output into prose and calls. It goes by the character, so chunking cannot matter. */
export class OutputParser {
  /** The output repeats itself or is too long, so nothing more will be read. */
  stopped = false;

  private mode: "prose" | "thought" | "call" = "prose";
  private length = 0;
  private text = "";
  private fresh = "";
  /** Line breaks wait for more prose, so that none trails a reply or precedes a call. */
  private blank = "";
  /** What may yet turn out to be a tag. */
  private tag = "";
  /** Unfinished tags just before `tag`. They are removed with it, or they could join what follows into a new tag. */
  private falseStarts = "";
  private body = "";
  private quoted = false;
  private escaped = false;
  private readonly calls: Call[] = [];
  private garbled = false;

  /** Returns the prose that `piece` makes safe to show. */
  push(piece: string): string {
    this.fresh = "";
    for (let at = 0; at < piece.length && !this.stopped; at++) {
      this.read(piece.charAt(at));
      if (++this.length >= REPLY_CHARS) this.stopped = true;
    }
    return this.fresh;
  }

  end(): ParsedOutput {
    if (this.tag === "<") this.release();
    const cutShort = this.mode === "call" || (this.tag.length > 2 && CALL_OPEN.startsWith(this.tag));
    return { text: this.text, calls: this.calls, garbled: this.garbled || cutShort };
  }

  private read(char: string): void {
    if (char === "<" && !this.quoted) {
      this.falseStarts += this.tag;
      this.tag = char;
    } else if (this.tag && TAGS.some((tag) => tag.startsWith(this.tag + char))) {
      this.tag += char;
      if (char === ">") this.enter();
    } else {
      this.release();
      this.keep(char);
    }
  }

  private release(): void {
    for (const char of this.falseStarts + this.tag) this.keep(char);
    this.falseStarts = this.tag = "";
  }

  private enter(): void {
    const { tag } = this;
    this.falseStarts = this.tag = "";
    if (this.mode === "thought" && tag !== THINK_CLOSE) return;
    if (this.mode === "call") this.closeCall();
    this.mode = tag === CALL_OPEN ? "call" : tag === THINK_OPEN ? "thought" : "prose";
  }

  private closeCall(): void {
    try {
      this.calls.push(...parseCalls(this.body));
    } catch {
      this.garbled = true;
    }
    this.body = "";
  }

  private keep(char: string): void {
    if (this.mode === "prose") this.show(char);
    if (this.mode !== "call") return;
    this.body += char;
    if (char === '"' && !this.escaped) this.quoted = !this.quoted;
    this.escaped = this.quoted && char === "\\" && !this.escaped;
  }

  private show(char: string): void {
    if (!char.trim() && (char === "\n" || char === "\r" || this.blank || !this.text)) {
      if (this.text) this.blank += char;
      return;
    }
    const before = this.text.length;
    this.text += this.blank + char;
    this.fresh += this.blank + char;
    this.blank = "";
    if (before >> 6 !== this.text.length >> 6 && isRunaway(this.text)) this.stopped = true;
  }
}

export function parseOutput(text: string): ParsedOutput {
  const reader = new OutputParser();
  reader.push(text);
  return reader.end();
}

/** `text` without markup or thoughts. */
export const proseOf = (text: string): string => (text.includes("<") ? parseOutput(text).text : text).trim();
