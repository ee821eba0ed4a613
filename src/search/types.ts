/** Any tool object fits: a `defineTool` result that was given a name, or one of your own. */
export interface SearchableTool {
  /** Required. It is optional in this type only because it is in `defineTool`'s. */
  readonly name?: string | undefined;
  readonly description?: string | undefined;
  /** A JSON Schema, or a Standard Schema such as zod's. */
  readonly parameters?: unknown;
  readonly deferred?: boolean | undefined;
}

export type Named<T> = T & { readonly name: string };

export interface DeferredToolSearchResult<Parameters = unknown> {
  name: string;
  description: string;
  parameters: Parameters;
}

/** What the index reads of a tool. */
export interface SearchDocument {
  readonly name: string;
  /** Another name under which the tool is known. */
  readonly alias?: string;
  readonly description: string;
  /** A JSON Schema, or a signature written by hand. */
  readonly parameters: unknown;
}
