import { checkTools } from "./checks";
import { TOOL_SEARCH_NAME } from "./deferral";
import { documentOf } from "./document";
import { findTools, MAX_MATCHES } from "./find";
import { replyOf } from "./reply";
import { readRequest } from "./request";
import { sharedIndex } from "./shared-index";
import type { ToolIndex } from "./tool-index";
import type { Named, SearchableTool } from "./types";

type Ranking<T> = readonly (Named<T> | string)[] | undefined;

export interface ToolSearchOptions<T> {
  /** Gives tools or their names, best first, or undefined to leave this query to the keyword ranking. */
  rank?: ((query: string, tools: readonly Named<T>[]) => Ranking<T> | PromiseLike<Ranking<T>>) | undefined;
}

/** The `tool_search` tool of one conversation. It remembers which tools the model has found. */
export class ToolSearch<T extends SearchableTool = SearchableTool> {
  readonly name = TOOL_SEARCH_NAME;
  readonly description =
    "Find and load more tools. Many tools are not listed, so search before deciding that there is none for " +
    `a task. Returns the best ${MAX_MATCHES} with their parameters; they can be called from then on.`;
  readonly parameters = {
    type: "object" as const,
    properties: {
      query: { type: "string", description: 'Keywords for one task, such as "create calendar event".' },
      names: { type: "array", items: { type: "string" }, description: "Exact names of tools to load." },
    },
    additionalProperties: false,
  };

  readonly #tools: readonly Named<T>[];
  readonly #positions = new Map<string, number>();
  readonly #promoted = new Map<string, Named<T>>();
  readonly #rank: ToolSearchOptions<T>["rank"];
  #index: ToolIndex | undefined;

  constructor(deferred: readonly T[], { rank }: ToolSearchOptions<T> = {}) {
    checkTools(deferred, "deferred");
    if (rank !== undefined && typeof rank !== "function") throw new TypeError("rank must be a function.");
    this.#rank = rank;
    this.#tools = Object.freeze(deferred.slice());
    deferred.forEach(({ name }, position) => {
      if (this.#positions.set(name, position).size === position) {
        throw new Error(`Duplicate tool name ${JSON.stringify(name)}: each deferred tool needs its own.`);
      }
    });
    if (this.#positions.has(TOOL_SEARCH_NAME)) {
      throw new Error(`The name "${TOOL_SEARCH_NAME}" is reserved: rename that tool, or do not defer it.`);
    }
  }

  hasDeferred(): boolean {
    return this.#tools.length > 0;
  }

  /** Every tool that can be found, promoted or not, in the order given. */
  deferredTools(): readonly Named<T>[] {
    return this.#tools;
  }

  isPromoted(name: string): boolean {
    return this.#promoted.has(name);
  }

  /** In the order of first promotion: the list only grows at its end, which keeps prompt caches valid. */
  promotedTools(): Named<T>[] {
    return [...this.#promoted.values()];
  }

  /** The tool to dispatch a call to. Undefined until it is promoted. */
  toolByName(name: string): Named<T> | undefined {
    return this.#promoted.get(name);
  }

  /** False if no deferred tool has this name. */
  promote(name: string): boolean {
    const position = this.#positions.get(name);
    if (position !== undefined) this.#promoted.set(name, this.#tools[position] as Named<T>);
    return position !== undefined;
  }

  /** Takes the model's `{ query?, names? }` unchecked, promotes the best matches, and answers in JSON. */
  async execute(input?: unknown): Promise<string> {
    const request = readRequest(input);
    if ("note" in request) return replyOf([], [request.note]);

    const ranked = this.#rank && request.query ? await this.#rank(request.query, this.#tools) : undefined;
    this.#index ??= sharedIndex(this.#tools.map(documentOf), this.#tools[0]);
    const { positions, notes } = findTools(this.#index, request, ranked && this.#positionsOf(ranked));
    const tools = positions.map((position) => this.#tools[position] as Named<T>);
    for (const { name } of tools) this.promote(name);
    return replyOf(tools, notes);
  }

  #positionsOf(ranked: readonly (Named<T> | string)[]): number[] {
    if (!Array.isArray(ranked)) throw new TypeError("rank must give an array of tools or of their names.");
    return ranked.flatMap((tool) => this.#positions.get(typeof tool === "string" ? tool : tool.name) ?? []);
  }
}
