import { Validator, type Schema } from "@cfworker/json-schema";
import { messageOf } from "../../shared/errors";
import { readText } from "../read-text";

const PROBLEMS_SHOWN = 10;

/** Throws unless `value` fits `schema`, naming the place and the cause. */
export function assertShape(value: unknown, schema: Schema): void {
  // The validator lists a fault's enclosing objects first, and the fault itself last.
  const fault = new Validator(schema, "2020-12").validate(value).errors.at(-1);
  if (!fault) return;
  const place = decodeURI(fault.instanceLocation).slice(2).replaceAll("/", ".");
  const cause = fault.error.replace(/^Instance /, "");
  throw new Error(place ? `${place}: ${cause}` : cause);
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw new Error(`each line must hold one whole JSON object (${messageOf(cause)})`, { cause });
  }
}

/** Reads a JSON Lines file through `read`, and reports all the lines that it throws for, by number. */
export async function readLines<T>(file: string, read: (value: unknown, line: number) => T): Promise<T[]> {
  const text = await readText(file);
  if (/^\s*\[\s*\{/.test(text)) throw new Error(`${file} is a JSON array. Write one object a line instead.`);
  const problems: string[] = [];
  const items = text.split(/\r\n?|\n/).flatMap((line, at) => {
    try {
      return line.trim() ? [read(parseLine(line.trim()), at + 1)] : [];
    } catch (error) {
      problems.push(`${file}, line ${at + 1}: ${messageOf(error)}`);
      return [];
    }
  });
  const more = problems.length - PROBLEMS_SHOWN;
  if (more > 0) problems.splice(PROBLEMS_SHOWN, more, `and ${more} more.`);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  if (items.length === 0) throw new Error(`${file} is empty.`);
  return items;
}
