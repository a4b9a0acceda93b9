import { defineConfig } from "vitest/config";
import root from "../../vitest.config.js";

export default defineConfig({
  resolve: root.resolve,
  test: { globalSetup: "test/serve.ts", maxWorkers: 2, testTimeout: 180_000, hookTimeout: 60_000 },
});
