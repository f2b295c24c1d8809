/** The short window catches a stutter early; the long one, a paragraph that comes round again. */
const WINDOWS = [400, 1600];
const REPEATS = 4;

/** Whether `text` ends in one stretch repeated over and over. */
export const isRunaway = (text: string): boolean =>
  WINDOWS.some((size) => {
    if (text.length < size) return false;
    const tail = text.slice(-size);
    const period = tail.indexOf(tail.slice(0, size / 2), 1);
    return period > 0 && period <= size / REPEATS && tail.startsWith(tail.slice(period));
  });
