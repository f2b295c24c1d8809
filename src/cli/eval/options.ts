import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { messageOf } from "../../shared/errors";
import { check } from "../../shared/options";
import { PAGE_MODEL } from "../../models/catalogue";

export const USAGE = `Usage: local-agent eval FILE... --model MODEL [options]

Runs labelled cases (.jsonl) and simulated sites (.mjs) through the agent loop.

  --model MODEL         ${PAGE_MODEL}, a hub id, or a folder with
                        safetensors, an adapter or an ONNX model
  --filter REGEX        only those whose id or category matches
  --limit N             only the first N
  --min SHARE           exit with 1 below this accuracy: 80%, 80 or 0.8
  --json                print every result as JSON
  --extra-tools FILE    mix in unlabelled tools, one JSON object a line
  --whole-replies       do not stop a labelled case at its first words of prose
  --max-tools N         how many tools one prompt offers
  --max-input-tokens N  the longest prompt
  --jobs N              how many to run at once, each with its own copy of the model
  --threads N           how many cores each copy may use
  --help`;

const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;

const FLAGS = {
  model: text,
  filter: text,
  limit: text,
  min: text,
  json: flag,
  "extra-tools": text,
  "whole-replies": flag,
  "max-tools": text,
  "max-input-tokens": text,
  jobs: text,
  threads: text,
  help: { ...flag, short: "h" },
} as const;

export function count(name: string, given: string): number {
  check(`--${name}`, given, /^0*[1-9]\d*$/.test(given), "a whole number of 1 or more");
  return Number(given);
}

function share(given: string): number {
  const number = Number(/^(\d*\.?\d+)%?$/.exec(given)?.[1]);
  check("--min", given, number <= 100, "a share, such as 80% or 0.8");
  return number > 1 || given.endsWith("%") ? number / 100 : number;
}

function pattern(given: string): RegExp {
  try {
    return new RegExp(given);
  } catch (cause) {
    throw new Error(`--filter: ${messageOf(cause)}`, { cause });
  }
}

/** The command's options, or nothing if it was asked for help. */
export function readOptions(args: string[]) {
  const { values, positionals: files } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (values.help) return undefined;
  if (files.length === 0) throw new Error(USAGE);
  if (!values.model) throw new Error("--model is missing. Give a hub id or a folder.");

  const counted = (name: "limit" | "max-tools" | "max-input-tokens" | "jobs" | "threads") =>
    values[name] === undefined ? undefined : count(name, values[name]);
  const jobs = counted("jobs") ?? 1;
  const coresEach = jobs > 1 ? Math.max(1, Math.floor(availableParallelism() / jobs)) : undefined;
  return {
    files,
    model: values.model,
    filter: pattern(values.filter ?? ""),
    limit: counted("limit"),
    min: share(values.min ?? "0"),
    json: values.json,
    extraTools: values["extra-tools"],
    wholeReplies: values["whole-replies"],
    maxTools: counted("max-tools"),
    maxInputTokens: counted("max-input-tokens"),
    jobs,
    threads: counted("threads") ?? coresEach,
  };
}

export type Options = NonNullable<ReturnType<typeof readOptions>>;
