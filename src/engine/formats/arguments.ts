import type { Call } from "../../shared/call-syntax";
import type { JsonSchema } from "../../types/widget";
import { argumentsShape } from "../../shared/schema-shape";
import type { Decoder } from "../decoder";

/**
 * Has the model write a space, a call's arguments, and then `after`. Arguments may come in any order, each at most once,
 * which no small grammar can express. So the model chooses each name here, and only values have grammars.
 */
export async function writeArguments(
  decoder: Decoder,
  parameters: JsonSchema,
  after: string,
): Promise<Call["arguments"]> {
  const shape = argumentsShape(parameters);
  if (shape.kind !== "object") return (await decoder.value(shape, [after])).value as Call["arguments"];

  const closing = `}${after}`;
  const written: [string, unknown][] = [];
  let left = shape.properties;
  const mayClose = () => !left.some(({ required }) => required);
  for (;;) {
    const isFirst = written.length === 0;
    const names = left.map(({ name }) => [` ${isFirst ? "{" : ""}${JSON.stringify(name)}:`]);
    const property = left[await decoder.choose(isFirst && mayClose() ? [...names, [` {${closing}`]] : names)];
    if (!property) break;
    left = left.filter((other) => other !== property);
    const endings = [...(left.length > 0 ? [","] : []), ...(mayClose() ? [closing] : [])];
    const { value, ending } = await decoder.value(property.shape, endings);
    written.push([property.name, value]);
    if (ending === closing) break;
  }
  return Object.fromEntries(written);
}
