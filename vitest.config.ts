import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = fileURLToPath(new URL("src", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^evo-ids$/, replacement: `${source}/index.ts` },
      { find: /^evo-ids\/testing$/, replacement: `${source}/testing/index.ts` },
    ],
  },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{package,real-data}/**"],
        },
      },
      { extends: true, test: { name: "package", include: ["test/package/*.test.ts"] } },
      { extends: true, test: { name: "real-data", include: ["test/real-data/*.test.ts"] } },
    ],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
    // The default leaves one core idle, which on two cores is half of them.
    maxWorkers: "100%",
    // The library has no global state, so files can share a worker and its warmed-up code.
    isolate: false,
  },
});
