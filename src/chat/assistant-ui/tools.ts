import type { ModelContext } from "@assistant-ui/react";
import { newId } from "../../streams/parts";
import type { Tool } from "../tools";

/** Zod and its peers give their JSON Schema through this standard member. */
interface Convertible {
  readonly "~standard"?: { readonly jsonSchema?: { input(options: { target: string }): object } };
}

function schemaOf(name: string, parameters: object | undefined): object | undefined {
  const standard = (parameters as Convertible | undefined)?.["~standard"];
  if (!standard) return parameters;
  if (standard.jsonSchema) return standard.jsonSchema.input({ target: "draft-07" });
  throw new TypeError(`The parameters of ${name} cannot be read as JSON Schema. Pass JSON Schema instead.`);
}

const human = () => Promise.reject(new Error("An on-device reply cannot wait for human input in a tool."));

/** The tools that components have registered and that can run in the page. None of them says that it is read-only. */
export const toolsOf = ({ tools = {} }: ModelContext): Tool[] =>
  Object.entries(tools).flatMap(([name, { description = "", parameters, disabled, execute }]) =>
    execute && !disabled
      ? {
          name,
          description,
          inputSchema: schemaOf(name, parameters),
          execute: (input, { signal }): unknown =>
            execute(input, { toolCallId: newId("call"), abortSignal: signal, human }),
        }
      : [],
  );
