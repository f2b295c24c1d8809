const twoDigits = (value: number) => String(value).padStart(2, "0");
const noonOf = (day: string) => new Date(`${day}T12:00`);

/** The local date of `moment`, as YYYY-MM-DD. */
export const dayOf = (moment = new Date()): string =>
  `${moment.getFullYear()}-${twoDigits(moment.getMonth() + 1)}-${twoDigits(moment.getDate())}`;

/** Whether `text` is a day of the calendar, as YYYY-MM-DD. */
export const isDay = (text: string): boolean => dayOf(noonOf(text)) === text;

/** A day with its weekday, as in "Friday 2027-03-05". */
export const describeDay = (day = dayOf()): string =>
  `${noonOf(day).toLocaleDateString("en", { weekday: "long" })} ${day}`;

/** The date goes at the start of the first message only, where it invalidates neither the stored prefix nor a later turn's cache. */
export const dateLine = (today?: string): string => (today ? `Today is ${today}.\n` : "");
