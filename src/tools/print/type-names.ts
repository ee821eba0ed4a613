import { numberer } from "../numberer";
import { RESERVED_GLOBALS } from "../reserved-names";

const LIBRARY_TYPES = new Set(
  `ArrayBufferLike ArrayBufferView ArrayIterator ArrayLike AsyncDisposable AsyncFunction AsyncGenerator
  AsyncIterable AsyncIterableIterator AsyncIterator Awaited CallableFunction Capitalize ClassDecorator
  ConcatArray ConstructorParameters DecoratorContext DecoratorMetadata Disposable ErrorOptions Exclude Extract
  FlatArray Generator GeneratorFunction ImportAttributes ImportMeta InstanceType Iterable IterableIterator
  IteratorObject IteratorResult Lowercase MethodDecorator NoInfer NonNullable Omit Parameters Partial Pick
  PromiseLike PropertyDecorator PropertyDescriptor PropertyKey ProxyHandler Readonly ReadonlyArray ReadonlyMap
  ReadonlySet Record Required ReturnType ThisType Uncapitalize Uppercase WeakKey`.split(/\s+/),
);

/** Names given so far, by fingerprint. Whoever keeps one gets the same name for the same type each time. */
export type GivenNames = Map<string, string>;

export class TypeNames {
  readonly #given: GivenNames;
  readonly #foreign: ReadonlySet<string>;
  readonly #taken: Set<string>;
  readonly #unique = numberer("");

  /** No name will be a word of `foreignText`. */
  constructor(given: GivenNames = new Map(), foreignText = "") {
    this.#given = given;
    this.#foreign = new Set(foreignText.match(/[\w$]+/g));
    this.#taken = new Set(given.values());
  }

  nameFor(fingerprint: string, wish: string): string {
    const given = this.#given.get(fingerprint);
    if (given && !this.#foreign.has(given)) return given;
    const words = pascalCase(wish);
    const isBuiltIn = RESERVED_GLOBALS.has(words) || LIBRARY_TYPES.has(words);
    const base = isBuiltIn ? `${words}Type` : words;
    const name = this.#unique(base, (name) => this.#taken.has(name) || this.#foreign.has(name));
    this.#taken.add(name);
    this.#given.set(fingerprint, name);
    return name;
  }
}

function pascalCase(text: string): string {
  const words = text.match(/[A-Za-z0-9]+/g) ?? [];
  const name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(name) ? name : `Type${name}`;
}
