import type { Call } from "../../shared/call-syntax";
import type { JsonSchema } from "../../types/widget";
import { argumentsShape } from "../grammar/shape";
import type { Decoder } from "../decoder";

/**
 * Has the model write a space, a call's arguments, and then `after`. They may come in any order, each at most once,
 * which no grammar of a fair size can say. So the model chooses each name here, and only values have grammars.
 */
export async function writeArguments(
  reply: Decoder,
  parameters: JsonSchema,
  after: string,
): Promise<Call["arguments"]> {
  const shape = argumentsShape(parameters);
  if (shape.kind !== "object") return (await reply.value(shape, [after])).value as Call["arguments"];

  const closing = `}${after}`;
  const written: [string, unknown][] = [];
  let left = shape.members;
  const mayClose = () => !left.some(({ required }) => required);
  for (;;) {
    const isFirst = written.length === 0;
    const names = left.map(({ name }) => [` ${isFirst ? "{" : ""}${JSON.stringify(name)}:`]);
    const member = left[await reply.choose(isFirst && mayClose() ? [...names, [` {${closing}`]] : names)];
    if (!member) break;
    left = left.filter((other) => other !== member);
    const endings = [...(left.length > 0 ? [","] : []), ...(mayClose() ? [closing] : [])];
    const { value, ending } = await reply.value(member.shape, endings);
    written.push([member.name, value]);
    if (ending === closing) break;
  }
  return Object.fromEntries(written);
}
