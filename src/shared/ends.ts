/** A long text loses its middle, since a request stands before or after what was pasted. */
export const ends = (text: string, chars: number): string =>
  (text.length > chars ? `${text.slice(0, chars / 2)} … ${text.slice(-chars / 2)}` : text).toWellFormed();
