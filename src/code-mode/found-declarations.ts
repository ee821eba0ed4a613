import { declareTools } from "../tools/declarations";
import { loadPrinter } from "../tools/lazy";
import type { Levels } from "../tools/print/shorten";
import { isSchemaTool } from "../tools/tool";
import type { CatalogEntry } from "../tools/types";

/** So many of the best tools share the room, however large their results' types are. */
const SHARES = 4;
/** From the whole declaration to the shortest. */
const STEPS: Levels[] = [
  {},
  { output: 2 },
  { output: 1 },
  { input: 4, output: 1 },
  { input: 2, output: 1 },
  { input: 2, output: 1, isBare: true },
];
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
  const starts = found.map((entry) => {
    const step = firstStepToTry(entry, maxReplyChars);
    return { entry, step, text: declareTools([entry], { types, levels: STEPS[step] as Levels }) };
  });
  const allFit =
    starts.every(({ step }) => step === 0) && starts.map(({ text }) => text).join("").length <= budget;
  const share = allFit ? budget : budget / Math.min(found.length, SHARES);
  const declared: Declared = { tools: [], shortened: [], leftOut: [] };
  let room = budget;
  for (const [at, { entry, step, text }] of starts.entries()) {
    let declaration = text;
    for (const levels of STEPS.slice(step + 1)) {
      // A model can look at a result, but has no other way to learn the arguments.
      const fits = levels.input
        ? JSON.stringify(declaration).length + WRAPPER_CHARS <= maxReplyChars
        : declaration.length <= share;
      const shorter = fits ? declaration : declareTools([entry], { types, levels });
      if (shorter.length < declaration.length * MAX_LEFT) declaration = shorter;
    }
    if (declaration.length > room && at > 0) declared.leftOut.push(entry.callee);
    else {
      room -= declaration.length;
      declared.tools.push({ name: entry.callee, declaration });
      if (step > 0 || declaration !== text) declared.shortened.push(entry.callee);
    }
  }
  return declared;
}

/** Where schemas link to each other, one tool reaches them all, and printing that would hold up the host. */
function firstStepToTry({ tool }: CatalogEntry, maxChars: number): number {
  if (!isSchemaTool(tool)) return 0;
  return Math.max(
    0,
    STEPS.findIndex((levels) => !loadPrinter().isSurelyLonger(tool, levels, maxChars)),
  );
}
