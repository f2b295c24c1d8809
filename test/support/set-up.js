import { execSync } from "node:child_process";
import { ensureModel } from "../../scripts/models/ensure";

/** Runs once, before any test that needs the built package or the real model. */
export default async function setUp() {
  execSync("npm run build -- --silent", { stdio: "inherit" });
  await ensureModel();
}
