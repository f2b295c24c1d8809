import { defineConfig } from "vitest/config";

const NEED_A_BUILD = [
  "test/browser/**/*.test.js",
  "test/package.test.js",
  "test/providers/node/built.test.js",
];

export default defineConfig({
  test: {
    projects: [
      {
        // The demo imports the package by its name, which must not need a build.
        resolve: { tsconfigPaths: true },
        test: {
          name: "unit",
          include: ["test/**/*.test.js", "marbles/**/*.test.js"],
          exclude: [...NEED_A_BUILD, "test/{install,faults,gpu}/**"],
          testTimeout: 30_000,
          maxWorkers: "100%",
          // A UMD file in a `type: module` package, which Node itself cannot import.
          server: { deps: { inline: ["@mlc-ai/web-xgrammar"] } },
        },
      },
      {
        test: {
          name: "built",
          include: NEED_A_BUILD,
          globalSetup: "test/support/set-up.js",
          // A model takes a whole core and over a gigabyte, so these files run two at a time, after the unit tests.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
