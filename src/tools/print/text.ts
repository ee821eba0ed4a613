const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;

/** Three backticks would close the prompt's code fence. */
export function withoutFences(text: string): string {
  return text.replace(/`{3,}/g, (fence) => "'".repeat(fence.length));
}

/** Line comments, since they hold any text as it was written, and a glob can end a block comment. */
export function commentLines(text: string): string[] {
  return defused(text)
    .split(LINE_BREAK)
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .map((line) => `// ${line}`);
}

export function inlineComment(text: string): string {
  return `/* ${defused(text)
    .replace(/[\s\u0085]+/g, " ")
    .replaceAll("*/", "*\\/")} */`;
}

export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\u0085\u2028\u2029]|`(?=``)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function propertyKey(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key);
}

/** One space a level: it joins the next word's token, so it costs nothing. */
export function block(lines: readonly string[]): string {
  return `{\n ${lines.join("\n").replaceAll("\n", "\n ")}\n}`;
}

/** The compiler obeys a comment that starts with `@ts-`, and a model learns nothing from an embedded picture. */
function defused(text: string): string {
  return withoutFences(text.toWellFormed())
    .replace(/;base64,[\w+/=]{200,}/g, ";base64,…")
    .replace(/@(?=ts-)/g, "@ ");
}
