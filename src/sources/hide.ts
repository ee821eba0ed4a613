/** A credential, and whether it counts only as a whole word. */
type Value = [text: string, isWord: boolean];

/** Shorter text turns up in messages by chance. */
export const MIN_SECRET_LENGTH = 4;

/** Text keeps its escapes unless they cover a credential. */
export function hideAll(text: string, values: Value[]): string {
  const hidden = hideExact(text, values);
  const plain = unescaped(hidden);
  const hiddenPlain = hideExact(plain, values);
  return hiddenPlain === plain ? hidden : hiddenPlain;
}

function hideExact(text: string, values: Value[]): string {
  return values
    .filter(([value]) => text.includes(value.slice(0, MIN_SECRET_LENGTH)))
    .sort(([a], [b]) => b.length - a.length)
    .reduce(
      (hidden, [value, isWord]) =>
        hideIfCut(hidden.replaceAll(isWord ? wholeWord(value) : value, "[hidden]"), value),
      text,
    );
}

/** One letter before it may end an escape, a colour code or an option such as `-p`. */
function wholeWord(word: string): RegExp {
  return new RegExp(`(?<![A-Za-z][a-z])${word}\\b`, "g");
}

/** Encoders of JSON and URLs differ in which printable characters they escape. */
export function unescaped(text: string): string {
  return text.replace(/(?:\\{1,2}u00|%)([2-7][\da-f])|\\{1,3}(?=\/)/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "",
  );
}

/** A long error is cut before it gets here, perhaps in the middle of a credential. */
function hideIfCut(text: string, value: string): string {
  if (!text.endsWith("…")) return text;
  for (let length = Math.min(value.length, text.length); length >= MIN_SECRET_LENGTH; length--) {
    if (text.endsWith(value.slice(0, length), text.length - 1))
      return `${text.slice(0, -length - 1)}[hidden]…`;
  }
  return text;
}
