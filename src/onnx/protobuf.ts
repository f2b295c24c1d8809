import { PbfReader, PbfWriter } from "pbf";

/** Protobuf at the level of fields. Each keeps its bytes, so one that we do not understand is written back unchanged. */
export interface WireField<Payload = Uint8Array> {
  readonly id: number;
  readonly wireType: number;
  readonly payload: Payload;
}

const VARINT = 0;
const DELIMITED = 2;
const FIXED32 = 5;
const FIXED_LENGTHS: Record<number, number | undefined> = { 1: 8, [FIXED32]: 4 };
const LONGEST_HEADER = 15;
const WINDOW = 16 * 1024;

/** Reads where the next field's payload lies, and leaves the reader after it. */
function locate(reader: PbfReader, limit: number) {
  const key = varint(reader);
  const wireType = key & 7;
  const length = wireType === DELIMITED ? varint(reader) : FIXED_LENGTHS[wireType];
  const start = reader.pos;
  if (wireType === VARINT) varint(reader);
  else reader.pos += length ?? Infinity;
  if (key < 8 || reader.pos > limit) throw damaged();
  return { id: key >>> 3, wireType, start, end: reader.pos };
}

const damaged = (cause?: unknown) => new Error("The graph's file is damaged.", { cause });

function varint(reader: PbfReader, signed = false): number {
  try {
    return reader.readVarint(signed);
  } catch (cause) {
    throw damaged(cause);
  }
}

export function parse(message: Uint8Array): WireField[] {
  const fields: WireField[] = [];
  for (const reader = new PbfReader(message); reader.pos < message.length;) {
    const { id, wireType, start, end } = locate(reader, message.length);
    fields.push({ id, wireType, payload: message.subarray(start, end) });
  }
  return fields;
}

/** Like `parse`, for a message of any size: a large payload is left unread, as a slice of the blob. */
export async function scan(message: Blob | Uint8Array): Promise<WireField<Blob | Uint8Array>[]> {
  if (message instanceof Uint8Array) return parse(message);
  const fields: WireField<Blob | Uint8Array>[] = [];
  for (let offset = 0; offset < message.size;) {
    const bytes = await bytesOf(message.slice(offset, offset + WINDOW));
    const reader = new PbfReader(bytes);
    const remaining = message.size - offset;
    do {
      const { id, wireType, start, end } = locate(reader, remaining);
      const payload =
        end <= bytes.length ? bytes.subarray(start, end) : message.slice(offset + start, offset + end);
      fields.push({ id, wireType, payload });
    } while (reader.pos < Math.min(remaining, WINDOW - LONGEST_HEADER));
    offset += reader.pos;
  }
  return fields;
}

/** The result starts a buffer of its own, so any typed array can view it. */
export async function bytesOf(data: Blob | Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(data instanceof Uint8Array ? data : await data.arrayBuffer());
}

export const payloads = <Payload>(fields: readonly WireField<Payload>[], id: number): Payload[] =>
  fields.filter((field) => field.id === id).map((field) => field.payload);

const utf8 = { decoder: new TextDecoder(), encoder: new TextEncoder() };

export const strings = (fields: readonly WireField[], id: number): string[] =>
  payloads(fields, id).map((payload) => utf8.decoder.decode(payload));

/** Reads a repeated integer, whether or not it was packed. */
export const integers = (fields: readonly WireField[], id: number): number[] =>
  payloads(fields, id).flatMap((payload) => {
    const values: number[] = [];
    for (const reader = new PbfReader(payload); reader.pos < payload.length;)
      values.push(varint(reader, true));
    return values;
  });

export function field(id: number, value: number | string | Uint8Array | readonly WireField[]): WireField {
  if (typeof value === "number") {
    const writer = new PbfWriter();
    writer.writeVarint(value);
    return { id, wireType: VARINT, payload: writer.finish() };
  }
  if (typeof value === "string") return field(id, utf8.encoder.encode(value));
  return { id, wireType: DELIMITED, payload: value instanceof Uint8Array ? value : encode(value) };
}

export const floatField = (id: number, value: number): WireField => ({
  id,
  wireType: FIXED32,
  payload: new Uint8Array(Float32Array.of(value).buffer),
});

export function encode(fields: readonly WireField[]): Uint8Array {
  const room = fields.reduce((sum, { payload }) => sum + LONGEST_HEADER + payload.length, 0);
  const writer = new PbfWriter(new Uint8Array(room));
  for (const { id, wireType, payload } of fields) {
    writer.writeTag(id, wireType);
    if (wireType === DELIMITED) writer.writeVarint(payload.length);
    writer.buf.set(payload, writer.pos);
    writer.pos += payload.length;
  }
  return writer.finish();
}
