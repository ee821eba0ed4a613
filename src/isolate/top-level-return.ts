import { LINE_BREAK } from "../wire/lines";

const LANDMARK = /["'`/\\{}()]|\breturn\b|<!--|-->/g;
/** Where the text of each kind of literal can stop. A backslash also takes the character after it. */
const LITERAL_STOPS: Record<string, RegExp> = {
  '"': /["\\]/g,
  "'": /['\\]/g,
  "`": /[`\\]|\$\{/g,
  "/": /[/\\[]/g,
  "[": /[\]\\]/g,
};
const REST_OF_LINE = /.*/y;
const SPACE = /\s/;
const NAME_PART = /[\w$#]|[^\0-\x7f\s]/;
/** A spread, or a number such as `1.` */
const NO_MEMBER_DOT = /(?:\.\.|(?:^|[^\w$.#\x80-\uffff])\d[\d_]*)\.$/;

const BEFORE_HEAD = /^(?:if|for|while|with|switch|catch)$/;
const BEFORE_BLOCK = /^(?:try|catch|finally|else|do)$/;
const BEFORE_OPERAND =
  /^(?:[(,=:[!&|?{;<>*%^~]|return|typeof|case|do|else|in|instanceof|new|void|delete|throw|extends|default)$/;
/** A slash after one of these can start a regular expression or divide. */
const BEFORE_EITHER = /^(?:[}+\-./]|of|yield|await)$/;

/** A `block` cannot be a function's body. A parenthesis is known by its index. */
type Bracket = "block" | "placeholder" | "other" | number;

/**
 * Whether a valid function body surely has a `return` of its own, outside every inner function. It looks only at
 * brackets and literals, and says no wherever only a parser could tell.
 */
export function hasTopLevelReturn(code: string): boolean {
  return new Scan(code).findsReturn();
}

class Scan {
  readonly #code: string;
  readonly #open: Bracket[] = [];
  #blocks = 0;
  /** The last pair of parentheses to close. */
  #parensStart = -1;
  #parensEnd = -1;
  /** From the end of each comment to the end of the token before it. */
  #comments: Map<number, number> | undefined;

  constructor(code: string) {
    this.#code = code;
  }

  findsReturn(): boolean {
    const code = this.#code;
    for (let from = 0; from >= 0;) {
      LANDMARK.lastIndex = from;
      if (!LANDMARK.test(code)) break;
      from = LANDMARK.lastIndex;
      if (code[from - 1] !== "n") from = this.#pass(from - 1);
      else if (this.#open.length === this.#blocks && this.#isReturn(from)) return true;
    }
    return false;
  }

  #isReturn(end: number): boolean {
    const neighbours = [this.#code[end - "return".length - 1], this.#code[end]];
    return (
      !neighbours.some((mark = "") => NAME_PART.test(mark) || mark === "\\") &&
      this.#tokenEndingAt(end) === "return"
    );
  }

  /** Gives the index after what starts at `at`, or -1 to give up. */
  #pass(at: number): number {
    const mark = this.#code[at] as string;
    if (mark === "(" || mark === "{") {
      const bracket = mark === "(" ? at : this.#braceAt(at);
      this.#open.push(bracket);
      if (bracket === "block") this.#blocks++;
    } else if (mark === ")" || mark === "}") {
      const bracket = this.#open.pop();
      if (bracket === "placeholder") return this.#literalEnd("`", at + 1);
      if (bracket === "block") this.#blocks--;
      if (typeof bracket === "number") {
        this.#parensStart = bracket;
        this.#parensEnd = at + 1;
      }
    } else if (mark === "/") return this.#passSlash(at);
    else return mark in LITERAL_STOPS ? this.#literalEnd(mark, at + 1) : -1;
    return at + 1;
  }

  #braceAt(at: number): Bracket {
    const end = this.#tokenEndBefore(at);
    return this.#endsHead(end) || BEFORE_BLOCK.test(this.#tokenEndingAt(end)) ? "block" : "other";
  }

  /** A head is the parentheses of `if`, `for` and their kin. */
  #endsHead(end: number): boolean {
    if (end !== this.#parensEnd) return false;
    const before = this.#tokenEndBefore(this.#parensStart);
    const token = this.#tokenEndingAt(before);
    if (token !== "await") return BEFORE_HEAD.test(token);
    return this.#tokenEndingAt(this.#tokenEndBefore(before - token.length)) === "for";
  }

  #passSlash(at: number): number {
    const code = this.#code;
    const end = this.#tokenEndBefore(at);
    if (code[at + 1] === "/" || code[at + 1] === "*") {
      const commentEnd = this.#endOfComment(at);
      this.#comments ??= new Map();
      this.#comments.set(commentEnd, end);
      return commentEnd;
    }
    const token = this.#tokenEndingAt(end);
    if (end === 0 || this.#endsHead(end) || BEFORE_OPERAND.test(token)) return this.#literalEnd("/", at + 1);
    // After `let a` or `break outer`, a new line starts a new statement.
    return BEFORE_EITHER.test(token) || LINE_BREAK.test(code.slice(end, at)) ? -1 : at + 1;
  }

  #endOfComment(at: number): number {
    const code = this.#code;
    if (code[at + 1] === "*") {
      const close = code.indexOf("*/", at + 2);
      return close < 0 ? -1 : close + 2;
    }
    REST_OF_LINE.lastIndex = at;
    REST_OF_LINE.test(code);
    return REST_OF_LINE.lastIndex;
  }

  /** A template also stops at a placeholder, and goes on when that closes. */
  #literalEnd(kind: string, start: number): number {
    const code = this.#code;
    const stops = LITERAL_STOPS[kind] as RegExp;
    for (let from = start; from >= 0;) {
      stops.lastIndex = from;
      if (!stops.test(code)) break;
      from = stops.lastIndex;
      const stop = code[from - 1];
      if (stop === "\\") from++;
      else if (stop === "[") from = this.#literalEnd(stop, from);
      else {
        if (stop === "{") this.#open.push("placeholder");
        return from;
      }
    }
    return -1;
  }

  #tokenEndBefore(at: number): number {
    let end = at;
    while (!this.#comments?.has(end) && SPACE.test(this.#code[end - 1] ?? "")) end--;
    return this.#comments?.get(end) ?? end;
  }

  /** A name or else one character. A property's name keeps its dot, so that it is not taken for a keyword. */
  #tokenEndingAt(end: number): string {
    const code = this.#code;
    let start = end;
    while (NAME_PART.test(code[start - 1] ?? "")) start--;
    if (start === end) return code[end - 1] ?? "";
    const name = code.slice(start, end);
    const before = this.#tokenEndBefore(start);
    const isProperty =
      code[before - 1] === "." && !NO_MEMBER_DOT.test(code.slice(Math.max(before - 32, 0), before));
    return isProperty ? `.${name}` : name;
  }
}
