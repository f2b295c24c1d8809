import { basename, dirname } from "node:path";
import sirv from "sirv";
import type { Plugin, UserConfig } from "vite";
import { ensureModel } from "../scripts/models/ensure";

/** The runtime has threads only on a cross-origin isolated page. */
const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

function serveModels(folder: string): Plugin {
  const serve = sirv(folder, { dev: true, etag: true, extensions: [] });
  return {
    name: "serve-models",
    configureServer({ middlewares }) {
      // Without `next`, a missing file is a 404 and not Vite's index.html.
      middlewares.use("/models", (request, response) => serve(request, response));
    },
  };
}

/** Vite's settings for a page that hosts `model` itself, converted once. The page finds it at `LOCAL_MODEL.url`. */
export async function configServing(model: string): Promise<UserConfig> {
  const folder = await ensureModel(model);
  return {
    define: { LOCAL_MODEL: JSON.stringify({ url: `/models/${basename(folder)}/` }) },
    plugins: [serveModels(dirname(folder))],
    server: { headers: ISOLATION },
    worker: { format: "es" },
  };
}
