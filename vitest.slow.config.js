import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/{install,faults,gpu}/*.test.js"],
    globalSetup: "test/support/set-up.js",
    // A model takes a whole core.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
