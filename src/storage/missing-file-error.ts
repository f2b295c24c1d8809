export const MISSING = "MissingError";

/** Whether a server lacks a file. It goes by the name, which is all that crosses from the worker of an error's kind. */
export const isMissing = (error: unknown) => error instanceof Error && error.name === MISSING;
