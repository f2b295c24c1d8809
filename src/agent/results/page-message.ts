import { withoutErrorCode } from "../../shared/error-text";
import { isRecord } from "../../shared/errors";
import { dataIn } from "../../shared/exact-json";
import { OWN_ERRORS, stateOfError } from "./outcome";

/** The last line of an error's text, where part of the result was for the model alone. See `errorText`. */
const MODEL_NOTE = /\n\{"note":.*$/;

/** The sentence that a record of data holds for people, as in `{"error": {"message": "Sold out."}}`. */
function messageIn(data: unknown): string | undefined {
  if (typeof data === "string") return data;
  if (Array.isArray(data)) return data.flatMap((each) => messageIn(each) ?? []).join(" ") || undefined;
  if (!isRecord(data)) return undefined;
  const places = [data.message, data.error, data.errors, data.reason, data.detail];
  return places.map(messageIn).find(Boolean);
}

/**
 * What the page said in a result or an error, as a visitor may read it. There is none in bare data, or in the words
 * of a check or a validator, which are written for the model.
 */
export function pageMessage(text: string): string | undefined {
  if (!["failed", "unknown"].includes(stateOfError(text))) return undefined;
  const said = withoutErrorCode(text).replace(/^error:\s*/i, "");
  if (OWN_ERRORS.some((own) => withoutErrorCode(own) === said)) return undefined;
  // Data may have been cut, or may follow a sentence on a line of its own.
  const [prose = ""] = said.split(/(?:^|\n)[ \t]*(?:\{|\[[[{"\]])/, 1);
  const data = dataIn(said.slice(prose.length).replace(MODEL_NOTE, ""));
  const isList = Array.isArray(data) && !data.some(isRecord);
  return prose.trim() || (isList ? undefined : messageIn(data));
}
