const MAX_SUGGESTIONS = 3;
/** No tool's name is near one longer than this, and comparing costs the product of the lengths. */
const MAX_NAME = 200;

/** The callees that `guess` most likely meant. Case, separators, word order and a namespace count for little. */
export function nearestCallees(guess: string, callees: readonly string[]): string[] {
  if (guess.length > MAX_NAME) return [];
  const { default: leven } = require("leven") as typeof import("leven");
  const distance = (a: string, b: string) => {
    const allowed = Math.min(a.length, b.length) < 4 ? 0 : Math.max(1, Math.floor(a.length / 3));
    const edits = isSwap(a, b) ? 1 : leven(a, b, { maxDistance: allowed + 1 });
    return edits > allowed ? Number.POSITIVE_INFINITY : edits;
  };

  const wanted = formsOf(guess);
  const words = wordsOf(guess);
  const hasTellingWords = words.length > 1 || wanted.last.length > 3;
  const scores = callees.map((callee) => {
    const forms = formsOf(callee);
    // In the right namespace, only the last part says how near the guess is.
    const together = wanted.namespace === forms.namespace;
    return Math.min(
      together ? Number.POSITIVE_INFINITY : distance(wanted.whole, forms.whole),
      distance(wanted.last, forms.last) + (together ? 0 : 0.5),
      // Splitting costs most, and the substring test spares nearly every name from it.
      hasTellingWords && words.every((word) => forms.whole.includes(word))
        ? 2 + wordsBeyond(words, wordsOf(callee))
        : Number.POSITIVE_INFINITY,
    );
  });
  const best = scores.reduce((least, score) => Math.min(least, score), Number.MAX_VALUE);
  return callees.filter((_, index) => scores[index] === best).slice(0, MAX_SUGGESTIONS);
}

function formsOf(name: string): { namespace: string; whole: string; last: string } {
  const dot = name.lastIndexOf(".") + 1;
  const whole = squeezed(name);
  return { namespace: name.slice(0, dot), whole, last: dot === 0 ? whole : squeezed(name.slice(dot)) };
}

function squeezed(name: string): string {
  return name.replace(/[._$-]/g, "").toLowerCase();
}

function wordsBeyond(wanted: string[], words: string[]): number {
  return wanted.every((word) => words.includes(word))
    ? words.length - wanted.length
    : Number.POSITIVE_INFINITY;
}

function wordsOf(name: string): string[] {
  return name.split(/[._$-]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** Two neighbouring letters changed places: one slip, which edit distance counts as two. */
function isSwap(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}
