/** How the browsers and ONNX Runtime word a failed allocation. Firefox throws its words as a bare string. */
const NO_MEMORY =
  /out of memory|bad_alloc|\bOOM\b|(failed to|cannot|could not) allocate|allocation (failed|size)/i;

export const isOutOfMemory = (error: unknown): boolean =>
  error instanceof RangeError || NO_MEMORY.test(String(error));

/** A lack of memory or a failed read says nothing about a model's files, which must not be thrown away for it. */
export const isDeviceFault = (error: unknown): boolean =>
  !(error instanceof Error) || error instanceof DOMException || isOutOfMemory(error);
