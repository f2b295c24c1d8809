import { fork } from "node:child_process";
import { once } from "node:events";
import type { TrialOutcome } from "./trial";

/** Runs trials one at a time, each by its place in the list. It rejects only when it can run no more of them. */
export interface EvalJob {
  run(at: number): Promise<TrialOutcome>;
  stop(): void;
}

const IS_JOB = "LOCAL_AGENT_EVAL_JOB";

export const isForkedJob = (): boolean => process.env[IS_JOB] === "1" && process.send !== undefined;

/**
 * Runs this same command again, and resolves once its model has loaded. A job is a process, because a pass of
 * onnxruntime-node blocks its thread.
 */
export async function forkJob(): Promise<EvalJob> {
  const [, script = "", ...args] = process.argv;
  // Whatever a site prints goes to standard error, and stays out of the report.
  const child = fork(script, args, {
    env: { ...process.env, [IS_JOB]: "1" },
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const ended = once(child, "exit").then(([status, signal]) => {
    throw new Error(`A job ended with ${String(signal ?? `status ${String(status)}`)}.`);
  });
  const answer = async () => (await Promise.race([ended, once(child, "message")]))[0] as TrialOutcome;

  await answer();
  return {
    run(at) {
      child.send(at);
      return answer();
    },
    stop: () => child.kill(),
  };
}

/** The forked process's side: it answers for `job` until the command that started it has gone. */
export async function serve(job: EvalJob): Promise<void> {
  process.on("message", (at: number) => void job.run(at).then((ending) => process.send?.(ending)));
  process.send?.("ready");
  await once(process, "disconnect");
}
