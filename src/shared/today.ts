const twoDigits = (value: number) => String(value).padStart(2, "0");

/** The local date of `moment`, as in "Friday 2027-03-05". */
export function describeDay(moment: Date): string {
  const weekday = moment.toLocaleDateString("en", { weekday: "long" });
  return `${weekday} ${moment.getFullYear()}-${twoDigits(moment.getMonth() + 1)}-${twoDigits(moment.getDate())}`;
}

/** The date goes at the start of the first message only, where it invalidates neither the stored prefix nor a later turn's cache. */
export const dateLine = (today?: string): string => (today ? `Today is ${today}.\n` : "");
