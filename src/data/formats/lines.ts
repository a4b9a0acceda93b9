import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";

/** A large chunk is cut into pieces, so that replacing its line ends does not copy it whole. */
const PIECE = 1 << 20;
const CR = 13;
const BYTE_ORDER_MARK = 0xfeff;

/** Whether a line has any of these characters. Searching for each beats one regular expression. */
export function includesAny(line: string, characters: readonly string[]): boolean {
  for (const character of characters) if (line.includes(character)) return true;
  return false;
}

/**
 * Cuts chunks of text into lines, which end in LF, CRLF or CR. Of a line past the length limit,
 * only enough is kept to show that it is too long.
 */
export class LineSplitter {
  private rest = "";
  private endedInCr = false;

  constructor(private readonly onLine: (line: string) => void) {}

  write(chunk: string): void {
    if (typeof chunk !== "string") {
      throw new InputError(`Expected text but found ${showValue(chunk)}: decode bytes first`);
    }
    for (let start = 0; start < chunk.length; start += PIECE) {
      this.split(chunk.slice(start, start + PIECE));
    }
  }

  end(): void {
    if (this.rest !== "") this.emit("");
  }

  private split(piece: string): void {
    const hasBareCr = piece.includes("\r") && /\r(?!\n)/.test(piece);
    const text = hasBareCr ? piece.replace(/\r\n?/g, "\n") : piece;
    let start = this.endedInCr && piece[0] === "\n" ? 1 : 0;
    this.endedInCr = piece.endsWith("\r");
    for (let end = text.indexOf("\n", start); end >= 0; end = text.indexOf("\n", start)) {
      this.emit(text.slice(start, end > start && text.charCodeAt(end - 1) === CR ? end - 1 : end));
      start = end + 1;
    }
    if (this.rest.length <= limits.lineLength + 1) this.rest += text.slice(start);
  }

  private emit(tail: string): void {
    const line = this.rest + tail;
    this.rest = "";
    // Files that were joined have a mark at the start of each.
    this.onLine(line.charCodeAt(0) === BYTE_ORDER_MARK ? line.slice(1) : line);
  }
}
