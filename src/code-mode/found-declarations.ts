import { declareTools } from "../tools/declarations";
import type { Levels } from "../tools/print/shorten";
import type { CatalogEntry } from "../tools/types";

/** So many of the best tools share the room, however large their results' types are. */
const SHARES = 4;
const SHORTER_RESULTS: Levels[] = [{ output: 2 }, { output: 1 }];
const SHORTER_INPUTS: Levels[] = [4, 2].map((input) => ({ input, output: 1 }));
/** A step that leaves more than this of a declaration is not worth what it hides. */
const MAX_LEFT = 0.9;
/** Of the model's text. The rest is for JSON's escapes and the note, so that no declaration is cut on its way. */
const DECLARATIONS_SHARE = 2 / 3;
/** What a reply adds round a lone declaration. */
const WRAPPER_CHARS = 500;

export interface Declared {
  tools: { name: string; declaration: string }[];
  shortened: string[];
  leftOut: string[];
}

/** Declares each tool on its own, so that a program may pass on any few. The first is given whatever its size. */
export function declareWithin(
  found: CatalogEntry[],
  maxReplyChars: number,
  types: string | undefined,
): Declared {
  const budget = maxReplyChars * DECLARATIONS_SHARE;
  const wholes = found.map((entry) => declareTools([entry], { types }));
  const share = wholes.join("").length > budget ? budget / Math.min(found.length, SHARES) : budget;
  const declared: Declared = { tools: [], shortened: [], leftOut: [] };
  let room = budget;
  for (const [at, entry] of found.entries()) {
    let declaration = wholes[at] as string;
    const shorten = (steps: Levels[], fits: () => boolean): void => {
      for (const levels of steps) {
        if (fits()) return;
        const shorter = declareTools([entry], { types, levels });
        if (shorter.length < declaration.length * MAX_LEFT) declaration = shorter;
      }
    };
    shorten(SHORTER_RESULTS, () => declaration.length <= share);
    // A model can look at a result, but has no other way to learn the arguments.
    shorten(SHORTER_INPUTS, () => JSON.stringify(declaration).length + WRAPPER_CHARS <= maxReplyChars);
    if (declaration.length > room && at > 0) declared.leftOut.push(entry.callee);
    else {
      room -= declaration.length;
      declared.tools.push({ name: entry.callee, declaration });
      if (declaration !== wholes[at]) declared.shortened.push(entry.callee);
    }
  }
  return declared;
}
