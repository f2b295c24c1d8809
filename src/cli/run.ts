import { Console } from "node:console";
import { messageOf } from "../shared/errors";
import { EXIT, type Subcommand, type Environment } from "./command";
import { convert } from "./convert";
import { evaluate } from "./eval/command";

/** Imported late, so that the other commands work without the optional peer that its tokenizer needs. */
const tune: Subcommand = async (...call) => (await import("./tune/command")).tune(...call);

const COMMANDS = new Map<string, { summary: string; run: Subcommand }>([
  ["eval", { summary: "score a model on labelled cases and simulated sites", run: evaluate }],
  ["convert", { summary: "write a model into a folder that a site can host", run: convert }],
  ["tune", { summary: "train the page model further on a site's own chats", run: tune }],
]);

const USAGE = `Usage: local-agent COMMAND [--help]

${[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(9)}${summary}`).join("\n")}`;

/** Runs the `local-agent` command, and returns its exit status. */
export async function runCommand([name = "", ...args]: string[], environment: Environment): Promise<number> {
  if (name === "--help" || name === "-h") {
    environment.print(USAGE);
    return EXIT.done;
  }
  try {
    const command = COMMANDS.get(name);
    if (!command) throw new Error(USAGE);
    return await command.run(args, environment);
  } catch (error) {
    environment.tell(messageOf(error));
    return EXIT.couldNotRun;
  }
}

/** Long enough for the model's runtime to shut down by itself, which it does more cleanly than under `exit`. */
const GRACE_MS = 500;

/** Runs the command as this process, and ends the process even if a site has left a timer or a server running. */
export async function runProcess(createProvider: Environment["createProvider"]): Promise<void> {
  const environment = { createProvider, print: console.log, tell: console.error };
  // Whatever a site logs stays out of the report.
  globalThis.console = new Console(process.stderr);
  process.exitCode = await runCommand(process.argv.slice(2), environment);
  // A pipe takes a long report in pieces, and `exit` would cut it short.
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write("", done));
  setTimeout(() => process.exit(), GRACE_MS).unref();
}
