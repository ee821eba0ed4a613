import { stopwords } from "@orama/stopwords/english";
import { stem } from "porter2";

/** Anything longer is a hash or a blob, which nobody inflects or misspells. */
export const MAX_WORD_LENGTH = 40;

const STOP_WORDS = new Set([...stopwords, "a"]);
const NON_ASCII = /[^\0-\x7f]/;
const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
/** The long vowel mark belongs to no one script. */
const UNSPACED = `[${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}ー]`;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "v");
const CHUNK = new RegExp(`${UNSPACED}+|[[\\p{L}\\p{M}\\p{N}_]--${UNSPACED}]+(?:'[a-z]+)?`, "gv");
const ASCII_CHUNK = /\w+(?:'[a-z]+)?/g;
const PLAIN_WORD = /^[A-Z]?[a-z]+$/;
/** `URLs`, the `HTTP` of `HTTPServer`, a word, or a number. */
const PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{N}_]+|\p{N}+/gu;
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
/** Normalising sorts a run of combining marks in quadratic time, and no script needs this many. */
const MARK_PILE = /[\p{M}\uff9e\uff9f]{16,}/gu;
const ACCENTS = /[\u0300-\u036f]/g;
/** Letters that Unicode does not take apart, as people type them without the key. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  ı: "i",
  đ: "d",
  Đ: "D",
  ł: "l",
  Ł: "L",
  ø: "o",
  Ø: "O",
  "’": "'",
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** Drops accents and the differences between full-width, half-width and ligature forms. */
export function unaccented(text: string): string {
  if (!NON_ASCII.test(text)) return text;
  const decomposed = text.replace(MARK_PILE, "").normalize("NFKD");
  return decomposed
    .replace(ACCENTS, "")
    .normalize("NFC")
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] as string);
}

/** Splits at spaces, at punctuation, and where a script without spaces begins or ends. */
export function chunksOf(text: string): string[] {
  return (NON_ASCII.test(text) ? unaccented(text).match(CHUNK) : text.match(ASCII_CHUNK)) ?? [];
}

/** A chunk's words in lower case: the parts of `getUserID`, or the bigrams of a script without spaces. */
export function partsOf(chunk: string): string[] {
  if (PLAIN_WORD.test(chunk)) return [chunk.toLowerCase()];
  if (isUnspaced(chunk)) return bigramsOf(chunk);
  if (!chunk.includes("'")) {
    const parts: string[] = chunk.match(NON_ASCII.test(chunk) ? PART : ASCII_PART) ?? [];
    for (let at = 0; at < parts.length; at++) parts[at] = (parts[at] as string).toLowerCase();
    return parts;
  }
  if (isStopWord(chunk.toLowerCase())) return [];
  // What follows an apostrophe is an ending, unless it follows an elided article, as in "l'heure" or "dell'ordine".
  const [head = "", tail = ""] = chunk.split("'");
  return partsOf(tail.length > 2 ? tail : head);
}

/** Several parts as one word, so that `GitHub` also matches `github`. */
export function wholeOf(parts: string[]): string | undefined {
  return parts.length > 1 && !isUnspaced(parts[0] as string) ? parts.join("") : undefined;
}

/** Every part and whole in a text. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const chunk of chunksOf(text)) {
    const parts = partsOf(chunk);
    const whole = wholeOf(parts);
    for (const part of parts) words.push(part);
    if (whole) words.push(whole);
  }
  return words;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(word);
}

/** The form that a word's inflections share. */
export function stemOf(word: string): string {
  return word.length > MAX_WORD_LENGTH || NON_ASCII.test(word) ? word : stem(word);
}

/** By its ending alone, the plural of a singular or the singular of a plural: the word may be misspelt. */
export function otherNumbersOf(word: string): string[] {
  if (word.endsWith("ies")) return [`${word.slice(0, -3)}y`, word.slice(0, -1)];
  if (/(?:[sxz]|[cs]h)es$/.test(word)) return [word.slice(0, -2), word.slice(0, -1)];
  if (/(?:[su]s|[xz]|[cs]h)$/.test(word)) return [`${word}es`];
  return [word.endsWith("s") ? word.slice(0, -1) : `${word.replace(/(?<![aeiou])y$/, "ie")}s`];
}

function bigramsOf(run: string): string[] {
  const bigrams: string[] = [];
  let previous = "";
  for (const character of run) {
    if (previous) bigrams.push(previous + character);
    previous = character;
  }
  return bigrams.length > 0 ? bigrams : [run];
}
