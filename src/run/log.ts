import { clip, startOf } from "../display/clip";
import { decode } from "../wire/codec";
import { messageWithReasons } from "../wire/reasons";

export const LOG_CUT = "[log cut: it reached its size limit]";
const STYLE = /^(?:$|[a-z-]+ ?:)/;
const LAST_LINES_SHARE = 1 / 8;

/** Reads the values of a `Log` or `Failed` message. */
export function decodeLines(text: string): unknown[] {
  return text === "" ? [] : text.split("\n").map(decode);
}

/** Text as it is; any other value as the model would see it in a result. */
export function show(value: unknown, maxChars: number): string {
  if (typeof value === "string") return value;
  if (typeof value === "bigint")
    return (require("../display/readable") as typeof import("../display/readable")).bigIntText(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Error) return `${value.name}: ${messageWithReasons(value, value.message)}`;
  return (require("../display/show") as typeof import("../display/show")).showValue(value, maxChars);
}

/** One line from the values of a `log` call, with the first as its format. */
function lineOf(values: unknown[], maxChars: number): string {
  let shownChars = 0;
  const next = (): string => {
    const value = values.shift();
    // What follows a full line is cut off, and need not be written. A format may lose half of its length to marks.
    const text = shownChars > 3 * maxChars ? "" : show(value, maxChars);
    shownChars += text.length;
    return text;
  };
  const fill = (mark: string): string => {
    if (mark === "%%") return "%";
    // `%c` is common in URLs and SQL, and takes only a style.
    if (values.length === 0 || (mark === "%c" && !(typeof values[0] === "string" && STYLE.test(values[0]))))
      return mark;
    const text = next();
    return mark === "%c" ? "" : text;
  };
  const parts =
    typeof values[0] === "string" && values.length > 1 ? [next().replace(/%[sdifjoOc%]/g, fill)] : [];
  while (values.length > 0) parts.push(next());
  return parts.join(" ");
}

/** An empty line counts too, or there would be no end to them. */
const sizeOf = (line: string): number => line.length || 1;

export class RunLog {
  readonly #first: string[] = [];
  /** After the cut. They often hold the total, or what led to a failure. */
  readonly #last: string[] = [];
  readonly #maxLastChars: number;
  #lastChars = 0;
  #room: number;

  constructor(maxChars: number) {
    this.#room = maxChars;
    this.#maxLastChars = Math.ceil(maxChars * LAST_LINES_SHARE);
  }

  get lines(): string[] {
    return this.#first.concat(this.#last);
  }

  /** Gives the line, unless the log was full. */
  add(encoded: string): string | undefined {
    const line = lineOf(decodeLines(encoded), Math.max(this.#room, this.#maxLastChars) + 1);
    if (this.#room < 0) return void this.#addLast(line);
    if (sizeOf(line) > this.#room) return this.cut(startOf(line, this.#room));
    this.#room -= sizeOf(line);
    this.#first.push(line);
    return line;
  }

  /** Also for a flood, whose last lines the guest does not send. */
  cut(start = ""): string | undefined {
    this.#last.length = this.#lastChars = 0;
    if (this.#room < 0) return undefined;
    this.#room = -1;
    this.#first.push(start + LOG_CUT);
    return start + LOG_CUT;
  }

  #addLast(line: string): void {
    const kept = clip(line, this.#maxLastChars);
    this.#last.push(kept);
    this.#lastChars += sizeOf(kept);
    while (this.#lastChars > this.#maxLastChars) this.#lastChars -= sizeOf(this.#last.shift() as string);
  }
}
