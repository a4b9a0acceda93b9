// From a file's bytes to a table, for the command and the page.
import { createTableReader, InputError, type ReadOptions, type Table } from "evo-ids";

/** How to read a file. */
export interface FileOptions extends ReadOptions {
  /** A label that `TextDecoder` knows. Default `"utf-8"`. */
  readonly encoding?: string;
}

/** Reads a file in chunks, so that its size is no obstacle. One that is named `.gz` is unzipped. */
export async function readStream(
  name: string,
  bytes: ReadableStream<Uint8Array<ArrayBuffer>>,
  { encoding = "utf-8", ...options }: FileOptions = {},
): Promise<Table> {
  if (/\.(zip|7z|xlsx|ods)$/i.test(name)) {
    throw new InputError("This is an archive, not text. Unpack it, or save the sheet as CSV");
  }
  const isZipped = /\.gz$/i.test(name);
  const chunks = (
    isZipped ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes
  ).getReader();
  const decoder = new TextDecoder(encoding, { fatal: true });
  const reader = createTableReader(options);

  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new InputError(
        `This is not ${encoding} text. If it was saved on Windows, set "encoding" to windows-1252 or utf-16le. If it is compressed, unpack it`,
      );
    }
  }

  function refuse(cause: unknown): never {
    if (!isZipped) throw cause;
    throw new InputError("This gzip file is damaged or cut short. Copy or compress it again", {
      cause,
    });
  }

  for (let isDone = false; !isDone; ) {
    const { value, done } = await chunks.read().catch(refuse);
    reader.write(decode(value));
    isDone = done;
  }
  return reader.end();
}
