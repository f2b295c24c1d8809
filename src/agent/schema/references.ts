import { unescaped } from "../../shared/flatten-schema";
import { encodePointer } from "@cfworker/json-schema";
import type { JsonSchema } from "../../types/widget";
import { isRecord } from "../../shared/errors";
import { subschemas, type Subschema } from "./subschemas";

const idOf = ({ $id, id }: JsonSchema) =>
  [$id, id].find((each) => typeof each === "string")?.replace(/#$/, "");
const lastPart = (uri: string | undefined) => uri?.split("/").at(-1);

/** What `keys` lead to. A generator may escape a name or not, and so may leave a slash in it. */
function follow(from: unknown, keys: readonly string[]): unknown {
  if (keys.length === 0) return from;
  if (typeof from !== "object" || from === null) return undefined;
  for (let taken = 1; taken <= keys.length; taken++) {
    const written = keys.slice(0, taken).join("/");
    const key = [unescaped(written), written]
      .flatMap((each) => [each.replaceAll("~1", "/").replaceAll("~0", "~"), each])
      .find((each) => Object.hasOwn(from, each));
    const found = key === undefined ? undefined : follow((from as JsonSchema)[key], keys.slice(taken));
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The schema that `reference` means where it stands. An `$id` may be used twice, so the nearest one counts. */
function targetOf(
  reference: string,
  { path }: Subschema,
  all: readonly Subschema[],
  root: JsonSchema,
): unknown {
  const around = all.filter((outer) => outer.path.every((key, at) => key === path[at])).reverse();
  const nearestFirst = [...around, ...all].map(({ node }) => node);
  const [address = "", ...rest] = reference.split("#");
  const fragment = rest.join("#");
  const documents = address
    ? [
        ...nearestFirst.filter((node) => idOf(node) === address),
        ...nearestFirst.filter((node) => lastPart(idOf(node)) === lastPart(address)),
        follow(root.$defs ?? root.definitions, [address]),
      ]
    : [...around.map(({ node }) => node).filter((node) => idOf(node) && !idOf(node)?.startsWith("#")), root];
  if (fragment && !fragment.startsWith("/"))
    return nearestFirst.find((node) =>
      [node.$anchor, node.$dynamicAnchor, idOf(node)?.slice(1)].includes(fragment),
    );
  const keys = fragment.split("/").slice(1);
  return documents.map((each) => follow(each, keys)).find((found) => found !== undefined);
}

/** Finds what each reference means, and puts a target that lies outside the usual keywords under `$defs`. */
function link(root: JsonSchema): Map<unknown, JsonSchema> {
  const all = subschemas(root);
  const listed = new Set(all.map(({ node }) => node));
  const targets = new Map<unknown, JsonSchema>();
  // The list grows as targets are added to it.
  for (const each of all) {
    const reference = each.node.$ref ?? each.node.$dynamicRef ?? each.node.$recursiveRef;
    if (typeof reference !== "string") continue;
    const found = targetOf(reference, each, all, root);
    const target = found === true ? {} : found === false ? { not: {} } : found;
    if (!isRecord(target)) throw new Error(`Its schema refers to ${reference}, which it does not hold.`);
    delete each.node.$dynamicRef;
    delete each.node.$recursiveRef;
    // A token stands for the target, so that it survives being moved.
    targets.set((each.node.$ref = Symbol()), target);
    if (listed.has(target)) continue;
    const name = `${lastPart(reference) ?? ""}_${all.length}`;
    root.$defs = { ...(root.$defs as object | undefined), [name]: target };
    for (const added of subschemas(target, ["$defs", name])) {
      listed.add(added.node);
      all.push(added);
    }
  }
  return targets;
}

/**
 * Runs `rewrite` on each schema in `root`, which may move parts of it, and leaves every reference as a plain pointer
 * from the root. That is the one form which the validator, the grammar and the prompt all read alike.
 */
export function rewriteWithReferences(root: JsonSchema, rewrite: (node: JsonSchema) => void): void {
  const targets = link(root);
  for (const { node } of subschemas(root)) rewrite(node);
  const all = subschemas(root);
  const paths = new Map(all.map(({ node, path }) => [node, path]));
  for (const { node } of all) {
    const target = targets.get(node.$ref);
    if (target) node.$ref = ["#", ...(paths.get(target) ?? []).map(encodePointer)].join("/");
    node.$id = node.id = node.$anchor = node.$dynamicAnchor = node.$recursiveAnchor = undefined;
  }
}
