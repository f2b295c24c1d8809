import { ENGLISH, WordedError } from "./wording";

const NO_REASON = ENGLISH["run.no-reason"];

/** Never empty, whatever was thrown. */
export function messageOf(cause: unknown): string {
  // ONNX Runtime throws bare numbers too.
  if (typeof cause === "number") return `error ${cause}`;
  if (!isRecord(cause)) return String(cause) || NO_REASON;
  return (
    [cause.message, cause.name].find((text): text is string => typeof text === "string" && text !== "") ??
    NO_REASON
  );
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The request cannot fit the model, however much gives way. */
export class TooLong extends WordedError {}

/** Thrown by the library's own `callTool` before a tool has begun. Any other throw may have come halfway through one. */
export class NotRun extends Error {}

/** Words the failure of a dynamic `import()` for a visitor. */
export function codeNotLoaded(cause: unknown): never {
  throw new WordedError({ code: "status.no-code" }, { cause });
}
