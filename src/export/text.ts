import * as z from "zod/mini";
import { scorerOf } from "../detector/assemble.js";
import type { Detector } from "../detector/detector.js";
import { escapeControls } from "../detector/expression/text.js";
import { parseWith } from "../internal/schemas.js";

/** Options of {@link toText}. */
export interface TextOptions {
  /** What each line starts with, such as `"# "` for a comment. Default none. */
  readonly prefix?: string;
}

/**
 * Any detector in words. Control characters are escaped, so the text is safe in a terminal and,
 * behind a `prefix`, in a line comment.
 */
export function toText(detector: Detector, options: TextOptions = {}): string {
  const schema = z.strictObject({ prefix: z._default(z.string(), "") });
  const { prefix } = parseWith(schema, options, "toText");
  scorerOf(detector);
  const lines = detector.describe().split("\n");
  return lines.map((line) => `${prefix}${escapeControls(line)}`.trimEnd()).join("\n");
}
