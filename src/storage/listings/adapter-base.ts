import { notFound } from "../http";
import { openHub } from "./hub";
import { describeAll } from "./listing";
import type { Remote } from "../manifest";
import { CONFIG, originalFiles, WEIGHTS } from "../../models/required-files";

/** Completes the listing of an adapter with its base's files on the hub. Any other listing passes as it is. */
export const withBase = (remote: Remote): Remote => ({
  key: remote.key,
  async list(signal, begun) {
    const listing = await remote.list(signal, begun);
    if (!listing.base) return listing;
    const { id, revision } = listing.base;
    const commit = begun?.base?.id === id && begun.base.revision === revision ? begun.base.commit : undefined;
    const hub = await openHub(id, commit ?? revision, signal);
    const paths = await originalFiles(hub);
    if (!paths) throw notFound(`${id}/${WEIGHTS}`);
    return {
      ...listing,
      base: { id, revision, commit: hub.commit },
      folder: hub,
      config: await hub.json(CONFIG),
      // The adapter comes first, so that a site that fails to serve it wastes no large download.
      files: [...listing.files, ...(await describeAll(hub, paths))],
    };
  },
});
