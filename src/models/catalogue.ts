import type { Dtype } from "../types/diagnostic";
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
  /** What the running model takes, where that has been measured. */
  readonly memory?: number;
  /** A GPU must hold this many bytes in one buffer. */
  readonly largestTensor?: number;
}

export interface Model {
  /** As the site wrote it. */
  readonly id: string;
  /** A hub id, or a folder's absolute URL. */
  readonly source: string;
  readonly label: string;
  readonly brief: string;
  readonly recommended?: boolean;
  readonly pin?: string;
  readonly sizes?: Partial<Record<Dtype | "q8", Sizes>>;
}

const QWEN3_TEXT_BYTES = 9_131_992;
const QWEN3_EMBEDDING_ENTRIES = 151_936 * 1024;

const PAGE_BASE_BYTES = 711_965_633;

/** The memory is the peak of Chromium's process for the page, on WASM, with a prompt near the default limit. */
const PAGE_BASE_NEEDS = { memory: 1_300_000_000, largestTensor: 100_352 * 1024 };

const PAGE_CONVERTED_BYTES = 365_000_000;

/** An estimate of the memory that a running model takes, for each byte that is stored. */
export const memoryPerByte = (converted: boolean) =>
  converted ? PAGE_BASE_NEEDS.memory / PAGE_CONVERTED_BYTES : 2;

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
      brief: "A small model that was trained to work web pages.",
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
      brief: "A small model that was trained to call tools.",
      recommended: true,
      pin: "da1453100cf3ff33ef56d17983fc7a8648706db6",
      sizes: {
        q4f16: { bytes: 569_789_750 + QWEN3_TEXT_BYTES, largestTensor: QWEN3_EMBEDDING_ENTRIES * 2 },
        q4: { bytes: 919_096_585 + QWEN3_TEXT_BYTES, largestTensor: QWEN3_EMBEDDING_ENTRIES * 4 },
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
  if (!isHubId(hubId))
    return { id, source: folderUrl(id), label: id, brief: "A model that this site provides." };
  return { id, source: hubId, label: id, brief: "A model from Hugging Face.", ...CATALOGUE.get(hubId) };
}
