/** JSON spaced as Python writes it, which is what models were trained on. */
export function spacedJson(value: unknown): string {
  const indented = JSON.stringify(value, null, 1);
  // A raw newline can only be indentation, since one inside a string is escaped.
  return indented.replace(/(,?)\n */g, (_, comma: string) => comma && ", ");
}
