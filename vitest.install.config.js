import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/install/*.test.js"],
    globalSetup: "test/support/set-up.js",
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
