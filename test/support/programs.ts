import { type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** Starts a program. `ended` gives its exit code and all that it wrote. */
export function launch(script: string, args: string[], options: SpawnOptionsWithoutStdio = {}) {
  const loader = script.endsWith(".ts") ? ["--import", "tsx"] : [];
  const child = spawn(process.execPath, [...loader, script, ...args], options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

/** A folder that is deleted after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "evo-ids-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
