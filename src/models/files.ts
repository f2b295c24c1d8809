/** A model's files, by their path in its folder. */
export type ModelFiles = ReadonlyMap<string, Blob>;

export function requireFile(files: ModelFiles, path: string): Blob {
  const file = files.get(path);
  if (!file) throw new Error(`The model has no ${path}.`);
  return file;
}

export async function readJson<T>(files: ModelFiles, path: string): Promise<T> {
  const text = await requireFile(files, path).text();
  try {
    return JSON.parse(text) as T;
  } catch (cause) {
    throw new Error(`The model's ${path} is not valid JSON.`, { cause });
  }
}
