import { documentOf } from "./document";
import type { Named, SearchableTool } from "./types";

/** The JSON that the model reads after a search. */
export function replyOf(found: readonly Named<SearchableTool>[], notes: readonly string[]): string {
  const allNotes = [...notes];
  const tools = found.map((tool) => {
    const result = documentOf(tool);
    try {
      return JSON.stringify(result);
    } catch {
      // One schema with a cycle or a BigInt must not spoil every search that it turns up in.
      allNotes.push(`The parameters of ${tool.name} cannot be shown, since its schema is not JSON.`);
      return JSON.stringify({ ...result, parameters: { type: "object" } });
    }
  });
  const note = allNotes.length > 0 ? `,"note":${JSON.stringify(allNotes.join(" "))}` : "";
  return `{"matched":${tools.length},"tools":[${tools.join(",")}]${note}}`;
}

/** The tools in what `replyOf` wrote. None for any other text. */
export function namesInReply(text: string): string[] {
  if (!text.startsWith('{"matched":')) return [];
  try {
    return (JSON.parse(text).tools as { name: string }[]).map(({ name }) => name);
  } catch {
    return [];
  }
}
