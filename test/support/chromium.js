import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

const PROGRAMS = {
  full: { setting: "CHROMIUM", names: ["chromium", "chromium-browser", "google-chrome"] },
  shell: { setting: "CHROMIUM_HEADLESS_SHELL", names: ["chromium-headless-shell", "chrome-headless-shell"] },
};

/** The path in the environment variable `setting`, or else the first of `names` on the PATH. */
export function findProgram({ setting, names }) {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((at) => names.map((name) => join(at, name)));
  const found = (process.env[setting] ? [process.env[setting]] : onPath).find((path) => existsSync(path));
  if (found) return found;
  throw new Error(
    `${names[0]} was not found. Install it (on Debian: apt-get install ${names[0]}), or set ${setting} to its path.`,
  );
}

const launchOptions = ({ program = "full", args = [] }) => ({
  executablePath: findProgram(PROGRAMS[program]),
  args: [...QUIET, ...args],
});

/** `program: "shell"` is the headless shell, whose Prompt API runs on an echo backend. */
export const launchChromium = (options = {}) => chromium.launch(launchOptions(options));

/** A browser with a profile on disk. An ordinary Playwright context keeps IndexedDB in memory, under a small quota. */
export const launchProfile = (folder, options = {}) =>
  chromium.launchPersistentContext(folder, launchOptions(options));
