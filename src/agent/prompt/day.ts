const twoDigits = (value: number) => String(value).padStart(2, "0");

/** The local date of `moment`, as in "Friday 2027-03-05". */
export function describeDay(moment: Date): string {
  const weekday = moment.toLocaleDateString("en", { weekday: "long" });
  return `${weekday} ${moment.getFullYear()}-${twoDigits(moment.getMonth() + 1)}-${twoDigits(moment.getDate())}`;
}
