import type { Sentence } from "../shared/wording";
import type { Device, Dtype } from "../types/diagnostic";
import { isHubId } from "./hub-id";

export const DEFAULT_MODEL = "onnx-community/Qwen3-0.6B-ONNX";

/** Granite 4.0 350M with the adapter that this package ships. The hub has no repository of this name. */
export const PAGE_MODEL = "webmcp-agents/page-model";

/** The weights that the package's adapter was trained on. */
export const PAGE_BASE = {
  id: "ibm-granite/granite-4.0-350m",
  pin: "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
} as const;

export interface Sizes {
  /** Of all the files. */
  readonly bytes?: number;
  /** What the running model takes on each device, where that is known better than by `MEMORY_PER_BYTE`. */
  readonly memory?: Partial<Record<Device, number>>;
  /** A GPU must hold this many bytes in one buffer. */
  readonly largestTensor?: number;
}

export interface Model {
  /** As the site wrote it. */
  readonly id: string;
  /** A hub id, or a folder's absolute URL. */
  readonly source: string;
  readonly label: string;
  readonly brief: Sentence["code"];
  readonly recommended?: boolean;
  readonly pin?: string;
  readonly sizes?: Partial<Record<Dtype | "q8", Sizes>>;
}

const MIB = 2 ** 20;

const QWEN3_PIN = "da1453100cf3ff33ef56d17983fc7a8648706db6";
const QWEN3_GRAPH_BYTES = { q4f16: 569_789_750, q4: 919_096_585 };
const QWEN3_TEXT_BYTES = 9_131_992;
const QWEN3_EMBEDDING_ENTRIES = 151_936 * 1024;

const PAGE_BASE_BYTES = 711_965_633;
const PAGE_CONVERTED_BYTES = 365_000_000;

/**
 * The memory that a running model takes for each byte that is stored, at the worst that has been measured: the page
 * model's whole process on WASM, and the heap and buffers of Qwen3 on WebGPU, without `tied-output`.
 * A GPU may share the system's memory.
 */
export const MEMORY_PER_BYTE: Record<Device, number> = { wasm: 3.6, webgpu: 5.6 };

/** On WASM, the peak of Chromium's process for the page, with a prompt near the default limit. */
const PAGE_BASE_NEEDS = {
  memory: { wasm: 1_300_000_000, webgpu: PAGE_CONVERTED_BYTES * MEMORY_PER_BYTE.webgpu },
  largestTensor: 100_352 * 1024,
};

/** For each pinned commit, the weights by which another commit of the same model is known. */
export const PINNED_FILES = new Map<string, readonly { path: string; size: number; sha256?: string }[]>([
  [
    PAGE_BASE.pin,
    [
      {
        path: "model.safetensors",
        size: 704_786_224,
        sha256: "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
      },
    ],
  ],
  [
    QWEN3_PIN,
    Object.entries(QWEN3_GRAPH_BYTES).map(([dtype, size]) => ({ path: `onnx/model_${dtype}.onnx`, size })),
  ],
]);

/** The build measures the adapter. Code that runs from source has no use for its size. */
declare const PAGE_ADAPTER_BYTES: number | undefined;

/** The sizes of an adapter of `bytes` together with its base, if that base is known. */
export const sizesWithBase = ({ id }: { id: string }, bytes: number): Sizes =>
  id === PAGE_BASE.id ? { ...PAGE_BASE_NEEDS, bytes: PAGE_BASE_BYTES + bytes } : {};

/** Known in advance, because nothing may be asked of the hub before the visitor agrees to a download. */
const CATALOGUE = new Map<string, Omit<Model, "id" | "source">>([
  [
    PAGE_MODEL,
    {
      label: "Page model (Granite 350M)",
      brief: "brief.page-model",
      recommended: true,
      sizes: {
        q8: sizesWithBase(PAGE_BASE, typeof PAGE_ADAPTER_BYTES === "number" ? PAGE_ADAPTER_BYTES : 0),
      },
    },
  ],
  [
    DEFAULT_MODEL,
    {
      label: "Qwen3 0.6B",
      brief: "brief.tool-model",
      recommended: true,
      pin: QWEN3_PIN,
      // The memory is the WASM heap, plus any GPU buffers, after a prompt at the default limit.
      sizes: {
        q4f16: {
          bytes: QWEN3_GRAPH_BYTES.q4f16 + QWEN3_TEXT_BYTES,
          memory: { webgpu: (16 + 1976) * MIB },
          largestTensor: QWEN3_EMBEDDING_ENTRIES * 2,
        },
        q4: {
          bytes: QWEN3_GRAPH_BYTES.q4 + QWEN3_TEXT_BYTES,
          memory: { webgpu: (16 + 3134) * MIB, wasm: 1580 * MIB },
          largestTensor: QWEN3_EMBEDDING_ENTRIES * 4,
        },
      },
    },
  ],
]);

/** The address of a model's page stands for its id. */
const HUB_PAGE = /^https:\/\/huggingface\.co\/(.+?)\/?$/;

/** Resolved here, since a relative URL means something else inside the worker. */
export function folderUrl(folder: string): string {
  const { origin, pathname } = new URL(folder, document.baseURI);
  return origin + pathname.replace(/\/?$/, "/");
}

export function describeModel(id: string): Model {
  const hubId = id.trim().replace(HUB_PAGE, "$1");
  if (!isHubId(hubId)) return { id, source: folderUrl(id), label: id, brief: "brief.site" };
  return { id, source: hubId, label: id, brief: "brief.hub", ...CATALOGUE.get(hubId) };
}
