import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { readMetadata } from "../../engine/metadata";
import type { Vocabulary } from "../../engine/vocabulary";
import { PAGE_MODEL } from "../../models/catalogue";
import { openFiles } from "../../providers/node/folder";
import type { TaskOptions } from "../../providers/node/source";
import { originalsFolder } from "../../providers/node/write-model";

interface Base {
  /** The folder of the original files. */
  readonly base: string;
  readonly vocabulary: Vocabulary;
}

/** The page model's base, downloaded if need be. */
export async function openBase(options?: TaskOptions): Promise<Base> {
  const base = await originalsFolder(PAGE_MODEL, options);
  const paths = (await readdir(base)).map((name) => [name, join(base, name)] as const);
  return { base, ...(await readMetadata(await openFiles(new Map(paths)))) };
}
