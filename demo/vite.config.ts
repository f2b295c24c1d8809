import { DEFAULT_MODEL } from "@webmcp-agents/local-agent";
import { basename, dirname } from "node:path";
import sirv from "sirv";
import { defineConfig, type Plugin } from "vite";
import { ensureModel } from "../scripts/models/ensure";

/** The runtime has threads only on a cross-origin isolated page. */
const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Asked from here, because the page may not reach another origin before its visitor agrees. */
async function reasonForLocalModel(): Promise<string | undefined> {
  if (process.env.DEMO_MODEL === "local") return "DEMO_MODEL is set to local";
  const config = `https://huggingface.co/${DEFAULT_MODEL}/resolve/main/config.json`;
  const response = await fetch(config, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok ? undefined : "The hub does not serve Qwen3 here";
}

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

export default defineConfig(async () => {
  const reason = await reasonForLocalModel();
  const folder = reason && (await ensureModel());
  const local = folder && {
    url: `/models/${basename(folder)}/`,
    notice: `${reason}, so the demo starts on SmolLM2-360M from its own server. It is tiny: keep requests simple.`,
  };
  return {
    define: { LOCAL_MODEL: JSON.stringify(local ?? null) },
    plugins: folder ? [serveModels(dirname(folder))] : [],
    server: { headers: ISOLATION },
    optimizeDeps: { exclude: ["@webmcp-agents/local-agent"] },
    worker: { format: "es" as const },
  };
});
