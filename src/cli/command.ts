import type { NodeProviderOptions } from "../providers/node/provider";
import type { LocalProvider } from "../types/provider";

export interface Environment {
  createProvider(options: NodeProviderOptions): LocalProvider;
  /** Takes the report. */
  print(text: string): void;
  /** Takes progress and errors. */
  tell(text: string): void;
}

/** Takes the arguments after the command's name, and returns the exit status. What it throws is told to the user. */
export type Subcommand = (args: string[], environment: Environment) => Promise<number>;

export const EXIT = { done: 0, belowMinimum: 1, couldNotRun: 2 };

/** Tells of progress a tenth at a time, which suits a log as well as a terminal. */
export function tellProgress(environment: Environment): (progress: number) => void {
  let shown = 0;
  return (progress) => {
    const tenths = Math.floor(progress * 10);
    if (tenths > shown) environment.tell(`  ${10 * (shown = tenths)}%`);
  };
}
