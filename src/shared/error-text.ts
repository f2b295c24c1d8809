/** The form `Error [code]: message`. A chat's history keeps only an error's text, so its kind travels as this code. */

export type ErrorCode =
  | "busy"
  | "cancelled"
  | "invalid_input"
  | "repeated"
  | "timeout"
  | "unasked"
  | "unknown"
  | "unknown_tool"
  | "unseen";

const CODE_PREFIX = /^Error \[(\w+)\]:?\s*/;

export const errorWithCode = (code: ErrorCode, message: string): string => `Error [${code}]: ${message}`;

/** A page may use codes of its own, so this can be any word. */
export const errorCodeOf = (text: string): string | undefined => CODE_PREFIX.exec(text)?.[1];

export const withoutErrorCode = (text: string): string => text.replace(CODE_PREFIX, "");

/** `text` as the model reads a failed result, which always begins with "Error". */
export const withErrorLabel = (text: string): string =>
  /^Error(:| \[)/.test(text) ? text : `Error: ${text}`;
