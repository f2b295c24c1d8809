/** JSON spaced as Python writes it, which is what models were trained on. `pad` starts each string value. */
export function spacedJson(value: unknown, pad = ""): string {
  const indented = JSON.stringify(
    value,
    (_, each: unknown) => (typeof each === "string" ? pad + each : each),
    1,
  );
  // A raw newline can only be indentation, since one inside a string is escaped.
  return indented.replace(/(,?)\n */g, (_, comma: string) => comma && ", ");
}

const STRING_OR_MARK = /"(?:[^"\\]|\\.)*"|[[{\]}),]/g;

/** The JSON value that `text` starts with, which a comma or a bracket must follow. Each string loses its `pad`. */
export function readValue(text: string, pad = ""): unknown {
  let depth = 0;
  const end = [...text.matchAll(STRING_OR_MARK)].find(([mark]) => {
    if (mark === "[" || mark === "{") depth++;
    else if (!mark.startsWith('"')) return depth === 0 || (mark !== "," && --depth < 0);
    return false;
  });
  return JSON.parse(text.slice(0, end?.index), (_, each: unknown) =>
    typeof each === "string" ? each.slice(pad.length) : each,
  );
}
