import type { CatalogEntry } from "../tools/types";
import { GUEST_MODULES } from "../wire/guest-modules";
import type { Binding } from "../wire/messages";
import { NameSpotter } from "./name-spotter";

/** What one program can get at. Only that is put in its context, so a run's cost does not grow with the catalogue. */
export interface Reach {
  bindings: Binding[];
  modules: string[];
  usesState: boolean;
  /** Whether it can read the clock or draw a random number. */
  usesChance: boolean;
  mayNeedApproval: boolean;
}

/** Ways to get at a global without spelling its name. */
const COMPUTED_GLOBAL = /\bglobalThis\b(?!\s*\.)|\b(?:eval|Function)\s*\(|\bthis\s*[[;})]/;
/** `state` as anything but a member or a key, or a way to the global object. A run that uses it waits for its session. */
const GLOBAL_STATE =
  /(?:(?<!\.)|\.\.\.)\bstate\b(?!(?<=[{,]\s*state):)|\bglobalThis\b|\bthis(?= *(?:[?!.[),/\r\n]|as\b))/;
const MEMBER_ACCESS = /\s*\??\./y;
/** Common names whose usual uses, `a.localeCompare(b)` and `Date.now()`, do without the module that they bring. */
const NEEDS_MODULE = new Map([
  ["localeCompare", /localeCompare(?!\([^,()]*(?:\([^()]*\)[^,()]*)*\))/],
  ["Date", /(?<!instanceof )\bDate\b(?!\.now|\.UTC|\(\d*\))/],
]);
const CHANCE = ["Date", "random", "Intl", "performance", "crypto"];

export class ReachFinder {
  readonly #entries: readonly CatalogEntry[];
  readonly #tools = new Map<string, number>();
  readonly #namespaces = new Map<string, Map<string, number>>();
  readonly #modules = new Map<string, string>();
  readonly #spotter: NameSpotter;

  constructor(entries: readonly CatalogEntry[]) {
    this.#entries = entries;
    entries.forEach(({ namespace, identifier, key }, index) => {
      if (namespace === undefined) {
        this.#tools.set(identifier, index);
        return;
      }
      const members = this.#namespaces.get(namespace) ?? new Map<string, number>();
      for (const name of [identifier, key]) members.set(name, index);
      this.#namespaces.set(namespace, members);
    });
    for (const [module, globals] of Object.entries(GUEST_MODULES)) {
      for (const name of globals) this.#modules.set(name, module);
    }
    const tables = [this.#tools, this.#namespaces, this.#modules, ...this.#namespaces.values()];
    this.#spotter = new NameSpotter(["state", ...CHANCE, ...tables.flatMap((table) => [...table.keys()])]);
  }

  reachOf(code: string): Reach {
    const words = this.#spotter.namesIn(code);
    const everything = COMPUTED_GLOBAL.test(code);
    const globals = everything
      ? [...this.#tools.keys(), ...this.#namespaces.keys(), ...this.#modules.keys()]
      : words.keys();
    const bindings: Binding[] = [];
    const modules: string[] = [];
    for (const name of globals) {
      const tool = this.#tools.get(name);
      if (tool !== undefined)
        bindings.push([name, tool, null, everything ? null : (words.get(name) ?? null)]);
      const module = this.#modules.get(name);
      const isNeeded = module && (everything || (NEEDS_MODULE.get(name)?.test(code) ?? true));
      if (isNeeded && !modules.includes(module)) modules.push(module);
      const members = this.#namespaces.get(name);
      if (!members) continue;
      bindings.push([name, -1, null, null]);
      const whole = everything || isUsedWhole(code, name);
      for (const member of (whole ? members : words).keys()) {
        const index = members.get(member);
        if (index !== undefined)
          bindings.push([member, index, name, whole ? null : (words.get(member) ?? null)]);
      }
    }
    return {
      bindings,
      modules,
      usesState: everything || (words.has("state") && GLOBAL_STATE.test(code)),
      usesChance: everything || CHANCE.some((word) => words.has(word)),
      mayNeedApproval: bindings.some(([, index]) => index >= 0 && this.#entries[index]?.tool.needsApproval),
    };
  }
}

/** Whether `name` ever stands without `.member` after it, as in `name[key]` or `Object.keys(name)`. */
function isUsedWhole(code: string, name: string): boolean {
  for (let at = code.indexOf(name); at >= 0; at = code.indexOf(name, at + 1)) {
    const end = at + name.length;
    MEMBER_ACCESS.lastIndex = end;
    if (/\w/.test(code[end] ?? "")) continue;
    if (!MEMBER_ACCESS.test(code) || code[MEMBER_ACCESS.lastIndex] === "[") return true;
  }
  return false;
}
