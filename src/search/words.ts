import { stopwords } from "@orama/stopwords/english";
import { stem } from "porter2";

/** Anything longer is a hash or a blob, which nobody inflects or misspells. */
export const MAX_WORD_LENGTH = 40;

const STOP_WORDS = new Set(stopwords);
const NON_ASCII = /[^\0-\x7f]/;
const ASCII_CHUNK = /\w+(?:'[a-z]+)?/g;
const CHUNK = /[\p{L}\p{M}\p{N}_]+(?:'[a-z]+)?/gu;
const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED_SCRIPTS}]+)`, "u");
/** `get|User`, `HTTP|Server` and `utf|8`, but not `UR|Ls`. */
const WORD_BREAK =
  /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})(?!\p{Lu}s(?!\p{Ll}))|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/u;
const PLAIN_WORD = /^[A-Z]?[a-z]+$/;
/** Normalising sorts a run of combining marks in quadratic time, and no script needs this many. */
const MARK_PILE = /[\p{M}\uff9e\uff9f]{16,}/gu;
const ACCENTS = /[\u0300-\u036f]/g;

/** Drops accents and the differences between full-width, half-width and ligature forms. */
export function unaccented(text: string): string {
  if (!NON_ASCII.test(text)) return text;
  return text
    .replace(MARK_PILE, "")
    .normalize("NFKD")
    .replace(ACCENTS, "")
    .normalize("NFC")
    .replaceAll("’", "'");
}

/** Splits at spaces and punctuation. Chunks repeat so often that an index reads each only once. */
export function chunksOf(text: string): string[] {
  return (NON_ASCII.test(text) ? unaccented(text).match(CHUNK) : text.match(ASCII_CHUNK)) ?? [];
}

/** Lower-case words: an identifier's parts and its whole, or the bigrams of a script without spaces. */
export function wordsOf(chunk: string): string[] {
  if (PLAIN_WORD.test(chunk)) return [chunk.toLowerCase()];
  if (chunk.includes("'")) {
    // What follows an apostrophe is an ending, unless it follows an elided article, as in "l'heure".
    const [head = "", tail = ""] = chunk.split("'");
    if (isStopWord(chunk.toLowerCase())) return [];
    return wordsOf(head.length < 3 && tail.length > 2 ? tail : head);
  }
  if (!NON_ASCII.test(chunk)) return partsOf(chunk);
  return chunk.split(UNSPACED_RUN).flatMap((run, at) => (at % 2 ? bigramsOf(run) : partsOf(run)));
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word) || word === "a";
}

export function isUnspaced(word: string): boolean {
  return NON_ASCII.test(word) && UNSPACED_RUN.test(word);
}

/** The form that a word's inflections share. */
export function stemOf(word: string): string {
  return word.length > MAX_WORD_LENGTH || NON_ASCII.test(word) ? word : stem(word);
}

/** `getUserID` gives get, user and id. */
export function splitIdentifier(identifier: string): string[] {
  return identifier
    .split(WORD_BREAK)
    .filter(Boolean)
    .map((part) => part.toLowerCase());
}

function partsOf(identifier: string): string[] {
  const parts = splitIdentifier(identifier);
  if (parts.length > 1) parts.push(parts.join(""));
  return parts;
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
