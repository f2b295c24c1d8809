export function messageOf(cause: unknown): string {
  // ONNX Runtime throws bare numbers too.
  if (typeof cause === "number") return `error ${cause}`;
  return isRecord(cause) && typeof cause.message === "string" ? cause.message : String(cause);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The request cannot fit the model, however much gives way. */
export class TooLong extends Error {}
