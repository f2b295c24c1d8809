/** `crypto.randomUUID` is missing on plain HTTP, and an id only has to differ from those of a restored chat. */
export const newId = (kind: string): string => `${kind}-${Math.random().toString(36).slice(2)}`;
