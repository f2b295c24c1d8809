/** A tensor that stays in its file until rows of it are asked for. */
export interface StoredTensor {
  readonly shape: readonly number[];
  /** Reads values `start` to `end`, counted through all the rows. */
  read(start?: number, end?: number): Promise<Float32Array>;
}

export type StoredTensors = ReadonlyMap<string, StoredTensor>;

interface HeaderEntry {
  readonly dtype: string;
  readonly shape: number[];
  readonly data_offsets: [number, number];
}

/** The format's own limit. */
const LONGEST_HEADER = 100e6;

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(bytes: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(bytes);
  const words = new Int32Array(halves.length);
  for (let at = 0; at < words.length; at++) words[at] = halves[at]! << 16;
  return new Float32Array(words.buffer);
}

function float16Value(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

let float16Values: Float32Array | undefined;

function fromFloat16(bytes: ArrayBuffer): Float32Array {
  const table = (float16Values ??= new Float32Array(2 ** 16).map((_, bits) => float16Value(bits)));
  const halves = new Uint16Array(bytes);
  const values = new Float32Array(halves.length);
  for (let at = 0; at < values.length; at++) values[at] = table[halves[at]!]!;
  return values;
}

const TYPES = new Map([
  ["BF16", { size: 2, decode: fromBfloat16 }],
  ["F16", { size: 2, decode: fromFloat16 }],
  ["F32", { size: 4, decode: (bytes: ArrayBuffer) => new Float32Array(bytes) }],
]);

async function readHeader(file: Blob) {
  const length = Number(new DataView(await file.slice(0, 8).arrayBuffer()).getBigUint64(0, true));
  if (length > LONGEST_HEADER) throw new RangeError("Its header is too long.");
  const header = JSON.parse(await file.slice(8, 8 + length).text()) as Record<string, HeaderEntry>;
  const entries = Object.entries(header).filter(([name]) => name !== "__metadata__");
  const dataStart = 8 + length;
  if (entries.some(([, { data_offsets }]) => dataStart + data_offsets[1] > file.size))
    throw new RangeError("It ends before its last tensor.");
  return { entries, dataStart };
}

export async function openSafetensors(path: string, file: Blob): Promise<StoredTensors> {
  const damaged = (cause?: unknown) =>
    new Error(`${path} is cut short, or is not a safetensors file.`, { cause });
  const { entries, dataStart } = await readHeader(file).catch((cause: unknown) => {
    throw damaged(cause);
  });

  function open(name: string, { dtype, shape, data_offsets: [first, last] }: HeaderEntry): StoredTensor {
    const count = shape.reduce((product, length) => product * length, 1);
    return {
      shape,
      async read(start = 0, end = count) {
        const type = TYPES.get(dtype);
        if (!type) throw new Error(`${name} is stored as ${dtype}. Only BF16, F16 and F32 can be converted.`);
        if (last - first !== count * type.size) throw damaged();
        const offset = dataStart + first;
        return type.decode(
          await file.slice(offset + start * type.size, offset + end * type.size).arrayBuffer(),
        );
      },
    };
  }
  return new Map(entries.map(([name, entry]) => [name, open(name, entry)]));
}

/** `owner` names the file or model in a message. */
export function requireTensor(
  tensors: StoredTensors,
  name: string,
  shape: readonly number[],
  owner: string,
): StoredTensor {
  const tensor = tensors.get(name);
  if (!tensor) throw new Error(`${owner} has no tensor ${name}.`);
  if (tensor.shape.join() === shape.join()) return tensor;
  throw new Error(`${owner}'s ${name} is ${tensor.shape.join(" × ")}, where ${shape.join(" × ")} is needed.`);
}
