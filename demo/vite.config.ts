import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { configServing } from "./serve-model";

const TUNED_ADAPTER = fileURLToPath(new URL("tuning/adapter", import.meta.url));

export default defineConfig(() => configServing(TUNED_ADAPTER));
