// Files in and out, for the examples that run in Node.
import { existsSync, readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { Readable } from "node:stream";
import { InputError, type Table } from "evo-ids";
import writeFileAtomic from "write-file-atomic";
import { type FileOptions, readStream } from "./read.js";

/** Runs some work on a file, and puts the file's name in front of any error. */
export async function withFile<Result>(
  path: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    throw new InputError(`${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Reads a file as a table. */
export function readTable(path: string, options?: FileOptions): Promise<Table> {
  return withFile(path, async () => {
    const bytes = Readable.toWeb((await open(path)).createReadStream({ highWaterMark: 2 ** 18 }));
    return readStream(path, bytes as ReadableStream<Uint8Array<ArrayBuffer>>, options);
  });
}

/** A JSON file's content, or `undefined` if there is no such file. */
export function readJson<Content>(path: string): Promise<Content | undefined> {
  return withFile(path, () =>
    existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined,
  );
}

/** Writes beside the file and then renames, so that a crash leaves the last version whole. */
export function writeText(path: string, text: string): void {
  writeFileAtomic.sync(path, text);
}

/** {@link writeText} for JSON. */
export function writeJson(path: string, content: unknown): void {
  writeText(path, `${JSON.stringify(content)}\n`);
}
