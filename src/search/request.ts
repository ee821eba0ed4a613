import { isStringArray } from "./checks";

/** Of the query and the names together. Searching is synchronous, so a program must not be able to make it long. */
const MAX_REQUEST_CHARS = 100_000;
const USAGE = 'Give { "query": "a few keywords" } or { "names": ["exact_tool_name"] }.';

export interface SearchRequest {
  query: string;
  names: string[];
}

/** Reads what a model sent. A request that cannot be searched for comes back as a note for that model. */
export function readRequest(input: unknown): SearchRequest | { note: string } {
  const fields = typeof input === "string" ? { query: input } : (input ?? {});
  if (typeof fields !== "object" || Array.isArray(fields)) {
    return { note: `The arguments must be an object. ${USAGE}` };
  }
  // Models that must fill in every field send null for the one that they do not need.
  const query = ("query" in fields ? fields.query : undefined) ?? "";
  const names = ("names" in fields ? fields.names : undefined) ?? [];
  if (typeof query !== "string") return { note: `"query" must be a string. ${USAGE}` };
  if (!isStringArray(names)) return { note: `"names" must be an array of strings. ${USAGE}` };
  if (names.reduce((size, name) => size + name.length, query.length) > MAX_REQUEST_CHARS) {
    return { note: `The search is over ${MAX_REQUEST_CHARS} characters long. ${USAGE}` };
  }

  const request = { query: query.trim(), names: names.filter((name) => name.trim()) };
  return request.query || request.names.length > 0 ? request : { note: `Nothing to search for. ${USAGE}` };
}
