import { decode } from "../wire/codec";

const CUT = "[log cut: it reached its size limit]";

/** Reads the values of a `Log` or `Failed` message. */
export function decodeLines(text: string): unknown[] {
  return text === "" ? [] : text.split("\n").map(decode);
}

/** Text as it is; any other value as the model would see it in a result. */
export function show(value: unknown, maxChars: number): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null)
    return typeof value === "bigint" ? `${value}n` : String(value);
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  return (require("../code-mode/reply/show") as typeof import("../code-mode/reply/show")).showValue(
    value,
    maxChars,
  );
}

export class RunLog {
  readonly lines: string[] = [];
  #room: number;

  constructor(maxChars: number) {
    this.#room = maxChars;
  }

  /** Gives the line, unless the log was full. */
  add(encoded: string): string | undefined {
    if (this.#room < 0) return undefined;
    const values = decodeLines(encoded);
    const next = (): string => show(values.shift(), this.#room + 1);
    const parts =
      typeof values[0] === "string"
        ? [next().replace(/%[sdifoO]/g, (mark) => (values.length > 0 ? next() : mark))]
        : [];
    while (values.length > 0) parts.push(next());
    const line = parts.join(" ");
    if ((line.length || 1) > this.#room) return this.cut(line.slice(0, this.#room));
    // An empty line counts too, or there would be no end to them.
    this.#room -= line.length || 1;
    this.lines.push(line);
    return line;
  }

  cut(start = ""): string | undefined {
    if (this.#room < 0) return undefined;
    this.#room = -1;
    this.lines.push(start + CUT);
    return start + CUT;
  }
}
