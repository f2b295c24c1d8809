import { isRecord, messageOf } from "../../shared/errors";
import { fromValibot, type Valibot } from "./valibot";

/** What Zod, Valibot, ArkType and others put under `~standard`. See standardschema.dev. */
interface Standard {
  readonly vendor: string;
  validate?(value: unknown): unknown;
  readonly jsonSchema?: { input(options: object): unknown };
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
}

function standardOf(schema: unknown): Standard | undefined {
  // The JSON Schema that Zod writes has a `~standard` too, and may have been edited since.
  if (isRecord(schema) && ("$schema" in schema || isRecord(schema.properties))) return undefined;
  // ArkType's schemas are functions.
  return (Object(schema) as { "~standard"?: Standard })["~standard"];
}

/** A tool's `inputSchema` as JSON Schema, from an object, JSON text or a Standard Schema. Throws with the cause. */
export function jsonSchemaOf(given: unknown): unknown {
  if (typeof given === "string") return JSON.parse(given.trim() || "null");
  const standard = standardOf(given);
  if (!standard) {
    const fields = isRecord(given) ? [given, given.properties].filter(isRecord).flatMap(Object.values) : [];
    if (fields.some((field) => standardOf(field)))
      throw new Error(
        "Its schema is a plain object of a library's schemas. Use the library's object schema.",
      );
    return given;
  }
  const { vendor, jsonSchema } = standard;
  if (!jsonSchema && vendor !== "valibot") {
    const advice =
      vendor === "zod"
        ? "Pass z.toJSONSchema(schema), or for Zod 3 zodToJsonSchema(schema) of zod-to-json-schema."
        : "Pass the JSON Schema that its library makes of it.";
    throw new Error(`Its ${vendor} schema cannot write itself as JSON Schema. ${advice}`);
  }
  try {
    return jsonSchema ? jsonSchema.input({ target: "draft-2020-12" }) : fromValibot(given as Valibot);
  } catch (cause) {
    throw new Error(`Its ${vendor} schema has no JSON Schema: ${messageOf(cause)}`, { cause });
  }
}

/** Whether `schema` checks input itself. JSON Schema has no place for the flags of its regular expressions. */
export const validatesItself = (schema: unknown): boolean => standardOf(schema)?.validate !== undefined;

/**
 * What a Standard Schema itself finds wrong with `input`, such as a refinement that JSON Schema cannot state.
 * A check that takes time is left to the tool, and `quickCheck` answers in its place.
 */
export function refinementProblem(
  input: unknown,
  schema: unknown,
  quickCheck: () => string | undefined,
): string | undefined {
  let result: unknown;
  try {
    result = standardOf(schema)?.validate?.(input);
  } catch (cause) {
    return messageOf(cause);
  }
  if (result instanceof Promise) {
    result.catch(() => undefined);
    return quickCheck();
  }
  const { issues } = (result ?? {}) as { issues?: readonly Issue[] };
  const place = ({ path = [] }: Issue) =>
    path.map((step) => String(typeof step === "object" ? step.key : step)).join("/");
  return issues
    ?.slice(0, 3)
    .map((issue) => `${place(issue)} ${issue.message}`.trim())
    .join(" ");
}
