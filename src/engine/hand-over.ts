import { TYPE, type Graph } from "../onnx/onnx";

/** The int8 matrices that the rewrites laid out in memory. They are nearly all of a model, and each is read only once. */
const matricesOf = ({ tensors }: Graph): Uint8Array[] =>
  [...tensors.values()].flatMap(({ type, data }) =>
    type === TYPE.uint8 && data instanceof Uint8Array && data.length === data.buffer.byteLength ? [data] : [],
  );

/**
 * Frees each matrix once the WASM runtime has copied it into its heap, so that the model is never in memory twice.
 * The runtime takes external data with `subarray`, and has copied one matrix by the time that it asks for the next.
 */
export function freeOnceCopied(graph: Graph): void {
  let copied: Uint8Array | undefined;
  for (const matrix of matricesOf(graph)) {
    const subarray = matrix.subarray.bind(matrix);
    matrix.subarray = (...range) => {
      // Garbage is not collected while the runtime starts, but a transfer frees at once. Older engines lack it.
      if (copied !== matrix)
        (copied?.buffer as { transfer?(length: number): unknown } | undefined)?.transfer?.(0);
      copied = matrix;
      return subarray(...range);
    };
  }
}
