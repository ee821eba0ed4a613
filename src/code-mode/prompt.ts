import { outlineOf } from "./outline";
import type { ToolListing } from "./tool-listing";

/** In characters. The outline gives way to declarations, down to its minimum, to keep the prompt within this. */
const PROMPT_BUDGET = 7_900;
const MAX_OUTLINE = 4_000;
const MIN_OUTLINE = 1_000;

const INSTRUCTION =
  "Run JavaScript or TypeScript as the body of an async function. The tools below are async globals " +
  "that throw when they fail. Chain them in one program, with Promise.all for independent calls. Only the " +
  "returned value and log(...) lines come back, so return just what you need.";
const UNKNOWN_RESULTS = "Where a result's type is unknown, look at a sample rather than guess its fields.";
const FORGETS = "Variables do not last between runs.";
const REMEMBERS = "Only the global object `state` lasts between runs, and is saved when a run succeeds.";

interface PromptOptions {
  timeout: number;
  types?: string | undefined;
  sessions?: boolean | undefined;
}

/** The description of `run_code`. The same options give the same bytes, which keeps prompt caches valid. */
export function buildPrompt(listing: ToolListing, { timeout, types, sessions }: PromptOptions): string {
  const declarations = listing.declarations();
  const hasUnknownResults = listing.deferred.length > 0 || /Promise<(?:unknown|any)>/.test(declarations);
  const sentences = [
    INSTRUCTION,
    ...(hasUnknownResults ? [UNKNOWN_RESULTS] : []),
    `No network, no modules. A run may take ${timeout / 1000} s.`,
    sessions ? REMEMBERS : FORGETS,
  ];
  const instruction = sentences.join(" ") + searchAdvice(listing);
  const sections = [types, declarations].filter((text) => text?.trim());
  if (listing.deferred.length > 0) {
    const heading = "// Not declared here:\n";
    const room = PROMPT_BUDGET - instruction.length - sections.join("\n\n").length - heading.length;
    sections.push(heading + outlineOf(listing.deferred, Math.max(MIN_OUTLINE, Math.min(room, MAX_OUTLINE))));
  }
  return `${instruction}\n\n${fenced(sections.join("\n\n"))}`;
}

function searchAdvice({ deferred, search }: ToolListing): string {
  if (deferred.length === 0) return "";
  const advice = `\n\n${deferred.length} more ${deferred.length === 1 ? "tool is" : "tools are"} callable but not declared.`;
  if (!search) return advice;
  return `${advice} Do not guess arguments: get the declarations first, in a run of its own.\n\`\`\`js\nreturn await ${search.callee}("create calendar event")\n\`\`\``;
}

/** A fence longer than any run of backticks in the code, so that users' text cannot end the block. */
function fenced(code: string): string {
  const fence = (code.match(/`{3,}/g) ?? []).reduce(
    (longest, run) => (run.length < longest.length ? longest : `${run}\``),
    "```",
  );
  return `${fence}ts\n${code}\n${fence}`;
}
