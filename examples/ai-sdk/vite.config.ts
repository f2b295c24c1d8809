import { PAGE_MODEL } from "@webmcp-agents/local-agent";
import { defineConfig } from "vite";
import { configServing } from "../../demo/serve-model";

export default defineConfig(() => configServing(PAGE_MODEL));
