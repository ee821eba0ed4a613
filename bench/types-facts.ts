// What a schema says, found without the library's own reader, so that both printers face the same judge.
type Schema = Record<string, unknown>;

/** Whether the declaration of one tool shows a fact. */
type Check = (declaration: { code: string; whole: string }) => boolean;

export const FACT_KINDS = ["properties", "enums", "refs", "descriptions", "defaults", "bounds"] as const;
export type Fact = { kind: (typeof FACT_KINDS)[number]; isShown: Check };

const SUBSCHEMAS = ["items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf"];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "maxLength", "maxItems"];

const isSchema = (value: unknown): value is Schema => typeof value === "object" && value !== null;
const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");

export function splitComments(text: string): { code: string; whole: string } {
  const code = text.replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g, (part) =>
    part[0] === '"' ? part : "",
  );
  return { code, whole: text };
}

export function descriptionFact(description: string): Fact {
  return { kind: "descriptions", isShown: ({ whole }) => letters(whole).includes(letters(description)) };
}

/** The facts that can be reached from the root. Unused definitions do not count. */
export function factsOf(root: unknown): Fact[] {
  const facts: Fact[] = [];
  const seen = new Map<Schema, Fact[]>();

  const visit = (schema: unknown): Fact[] => {
    if (!isSchema(schema)) return [];
    const known = seen.get(schema);
    if (known) return known;
    const within = ownFacts(schema);
    facts.push(...within);
    seen.set(schema, within);
    const parts = [schema.properties, schema.patternProperties].flatMap((map) => Object.values(map ?? {}));
    for (const part of [...parts, ...SUBSCHEMAS.flatMap((key) => schema[key])]) within.push(...visit(part));
    if (typeof schema.$ref === "string") {
      const types = visit(resolve(root, schema.$ref)).filter(
        ({ kind }) => kind === "properties" || kind === "enums",
      );
      facts.push({ kind: "refs", isShown: (text) => types.every(({ isShown }) => isShown(text)) });
      within.push(...types);
    }
    return within;
  };
  visit(root);
  return facts;
}

function ownFacts(schema: Schema): Fact[] {
  const facts = Object.keys(schema.properties ?? {}).map((key): Fact => {
    const field = new RegExp(`(?<![\\w$])"?${RegExp.escape(key)}"?\\??:`);
    return { kind: "properties", isShown: ({ code }) => field.test(code) };
  });
  const values = schema.enum;
  if (Array.isArray(values)) {
    facts.push({
      kind: "enums",
      isShown: ({ code }) => values.every((value) => code.includes(JSON.stringify(value))),
    });
  }
  if (typeof schema.description === "string") facts.push(descriptionFact(schema.description));
  if (schema.default !== undefined) {
    const value =
      typeof schema.default === "string"
        ? JSON.stringify(schema.default).slice(1, -1)
        : JSON.stringify(schema.default);
    const stated = new RegExp(`default.{0,8}${RegExp.escape(value)}`, "i");
    facts.push({ kind: "defaults", isShown: ({ whole }) => stated.test(whole) });
  }
  for (const bound of BOUNDS.map((keyword) => schema[keyword])) {
    // A tuple's type is its length.
    if (Array.isArray(schema.prefixItems) && bound === schema.prefixItems.length) continue;
    // zod gives every integer the safe range, which tells a model nothing.
    if (typeof bound !== "number" || Math.abs(bound) === Number.MAX_SAFE_INTEGER) continue;
    const stated = new RegExp(`(min|max|[<>])[a-z:]* ?${RegExp.escape(String(bound))}\\b`, "i");
    facts.push({ kind: "bounds", isShown: ({ whole }) => stated.test(whole) });
  }
  return facts;
}

function resolve(root: unknown, pointer: string): unknown {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.reduce((holder, key) => (isSchema(holder) ? holder[key] : undefined), root);
}
