import { PAGE_BASE, PAGE_MODEL } from "../models/catalogue";
import { checkExport, checkOriginals } from "../models/check-convertible";
import { convertedBytes } from "../models/weight-layout";
import { withBase } from "../storage/listings/adapter-base";
import { folderRemote } from "../storage/listings/folder";
import { hubRemote } from "../storage/listings/hub";
import { type ListedFile, ORIGINALS, type Remote } from "../storage/manifest";
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from "../models/required-files";
import { checkModelType } from "./configure-runtime";
import type { Setup } from "./protocol";

type Measured = Pick<ListedFile, "size" | "sha256">;

/**
 * The adapter that this build ships, as the build measured it. Its config is held as text, since a bundler
 * would turn so small a file into a data: URL, which a site's security policy may forbid.
 */
declare const PAGE_ADAPTER: { weights: Measured; config: Measured & { text: string } };

/** Bundlers copy a file into a site only when they see its URL spelled out like this. */
const ADAPTER_URL = new URL("./adapter/adapter_model.safetensors", import.meta.url);

const pageAdapter = ({ source, dtype }: Setup): Remote => ({
  key: [source, dtype],
  list: () =>
    Promise.resolve({
      variant: ORIGINALS,
      base: { id: PAGE_BASE.id, revision: PAGE_BASE.pin },
      files: [
        { path: ADAPTER_CONFIG, url: ADAPTER_CONFIG, ...PAGE_ADAPTER.config },
        { path: ADAPTER_WEIGHTS, url: ADAPTER_URL.href, ...PAGE_ADAPTER.weights },
      ],
    }),
});

function locate(setup: Setup): Remote {
  const { source, dtype, pin } = setup;
  if (source === PAGE_MODEL) return pageAdapter(setup);
  return URL.canParse(source) ? folderRemote(source, dtype) : hubRemote(source, dtype, pin);
}

/** Where a model's files come from. The listing fails if its settings show that it could not run. */
export function modelRemote(setup: Setup): Remote {
  const remote = withBase(locate(setup));
  return {
    key: remote.key,
    async list(signal, begun) {
      const listing = await remote.list(signal, begun);
      if (listing.variant !== ORIGINALS) {
        if (listing.folder) await checkExport(listing.folder, listing.config);
        checkModelType(listing.config);
        return listing;
      }
      if (listing.folder) await checkOriginals(listing.folder, listing.adapterConfig);
      return { ...listing, convertedBytes: convertedBytes(listing.config) };
    },
  };
}
