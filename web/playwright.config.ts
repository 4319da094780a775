import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/support/chromium";
import type { Options } from "./tests/support/test";

export default defineConfig<object, Options>({
  testDir: "tests",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // These only end a test that hangs. Speed is bench.ts's to measure.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { launchOptions, actionTimeout: 60_000, viewport: { width: 1280, height: 900 } },
  projects: [
    { name: "disk", use: { host: "disk" } },
    { name: "server", use: { host: "server" }, grep: /@job/ },
  ],
});
