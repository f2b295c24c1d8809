import { getHFHubCachePath } from "@huggingface/hub";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Found through the package's own name, so that it is the same from source and from the bundle. */
export const PACKAGE_ROOT = dirname(
  createRequire(import.meta.url).resolve("@webmcp-agents/local-agent/package.json"),
);
export const TRAINER = join(PACKAGE_ROOT, "training", "trainer");

const REQUIREMENTS = join(TRAINER, "requirements.txt");
const ON_WINDOWS = process.platform === "win32";

/** Output goes to standard error, with the rest of the progress. */
const succeeds = (program: string, args: string[]) =>
  spawnSync(program, args, { stdio: ["ignore", 2, 2] }).status === 0;

/** The path of a Python that has the trainer's packages. They are installed once, into an environment of its own. */
export function setUpPython(tell: (text: string) => void): string {
  const folder = join(getHFHubCachePath(), "local-agent", "python");
  const python = join(folder, ON_WINDOWS ? "Scripts/python.exe" : "bin/python");
  const installed = join(folder, "requirements.txt");
  const wanted = readFileSync(REQUIREMENTS, "utf8");
  if (existsSync(python) && existsSync(installed) && readFileSync(installed, "utf8") === wanted)
    return python;

  tell(`Installing PyTorch into ${folder}. It takes a few minutes, and up to 6 GB.`);
  // An environment that an older Python left behind would keep its links to that Python.
  if (
    !succeeds(ON_WINDOWS ? "python" : "python3", ["-m", "venv", "--clear", folder]) ||
    !succeeds(python, ["-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS])
  ) {
    throw new Error(
      `PyTorch could not be installed, for the cause above. That takes Python 3.11 or later, with its venv module, and the network. Mend that, or pass --python with a Python that has: ${wanted.trim().split(/\s+/).join(", ")}.`,
    );
  }
  writeFileSync(installed, wanted);
  return python;
}
