import type { Measured, Order } from "./worker";

interface Result {
  readonly error?: string;
  readonly measured: Measured;
  readonly logProbabilities: Float32Array[];
}

async function inWorker(order: Order): Promise<Result> {
  const worker = new Worker("/scripts/worker.js", { type: "module" });
  worker.postMessage(order);
  const { data } = await new Promise<MessageEvent<Result>>((resolve) => (worker.onmessage = resolve));
  worker.terminate();
  if (data.error) throw new Error(data.error);
  return data;
}

function divergence(reference: Float32Array[], other: Float32Array[]) {
  const each = reference.map((row, at) =>
    row.reduce((sum, p, token) => sum + Math.exp(p) * (p - other[at]![token]!), 0),
  );
  const worst = Math.max(...each);
  return {
    meanKl: each.reduce((a, b) => a + b, 0) / each.length,
    worstKl: worst,
    worstAt: each.indexOf(worst),
  };
}

export async function compare(order: Omit<Order, "rewrite">, against: "peer" | "stock" | "nothing") {
  const ours = await inWorker({ ...order, rewrite: true });
  if (against === "nothing") return { ours: ours.measured };
  const other = await inWorker({
    ...order,
    rewrite: false,
    backend: "wasm",
    dtype: "q4",
    isPeer: against === "peer",
  });
  return {
    ours: ours.measured,
    [against]: other.measured,
    ...(order.context > 0 && {
      prefillGain: ours.measured.prefillTokensPerSecond! / other.measured.prefillTokensPerSecond!,
      oneTokenGain: other.measured.oneTokenMs! / ours.measured.oneTokenMs!,
    }),
    ...(order.scored > 0 && divergence(other.logProbabilities, ours.logProbabilities)),
  };
}
