import * as fc from "fast-check";

const KEYS = ["a", "b", "c", "a-b", "2x", "it's", "é", "new"];
const key = fc.constantFrom(...KEYS);
const text = fc.constantFrom("", "a", "bc", "😀", 'q"\\', "*/", "```", "x\ny", "\u2028", "@ts-ignore");
const scalar = fc.oneof(text, fc.integer({ min: -2, max: 4 }), fc.constantFrom(1.5, true, false, null));
const size = fc.nat(3);
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const merged = (...parts) => fc.tuple(...parts).map((all) => Object.assign({}, ...all));
const rarely = (extra) => fc.oneof({ weight: 4, arbitrary: fc.constant({}) }, extra);
const list = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const fieldsOf = (value) => fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });

const { schema: anySchema } = fc.letrec((tie) => {
  const schema = tie("schema");
  const typed = (type, ...parts) =>
    merged(fc.constantFrom({ type }, { type }, { type }, { type: [type, "null"] }), ...parts);
  const object = fc
    .tuple(
      typed("object", rarely(some({ minProperties: size, maxProperties: size }))),
      fieldsOf(tie("held")),
      fc.subarray(KEYS),
      some({ additionalProperties: fc.oneof(fc.boolean(), tie("held")) }),
    )
    .map(([base, properties, keys, rest]) => {
      // A type with only optional fields and no index signature follows the compiler's own rule for
      // "weak types", which refuses an object that has none of those fields but has others.
      const isRequired = (name, index) => keys.includes(name) || (index === 0 && !rest.additionalProperties);
      return { ...base, ...rest, properties, required: Object.keys(properties).filter(isRequired) };
    });
  const leaf = fc.oneof(
    typed("string", rarely(some({ minLength: size, maxLength: size, pattern: fc.constant("^[ab]") }))),
    typed("number", rarely(some({ minimum: size, exclusiveMaximum: size }))),
    typed("integer", rarely(some({ maximum: size, exclusiveMinimum: size, multipleOf: fc.constant(2) }))),
    typed("boolean"),
    fc.record({ enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 3 }) }),
    fc.record({ const: scalar }),
  );
  const branch = fc.oneof(
    object,
    object,
    typed(
      "array",
      fc.record({ items: tie("held") }),
      rarely(some({ minItems: size, maxItems: size, uniqueItems: fc.boolean() })),
    ),
    typed(
      "array",
      fc.record({ prefixItems: list(tie("held")) }),
      some({ items: fc.oneof(fc.constant(false), leaf), minItems: size }),
    ),
    fc.record({ anyOf: list(schema) }),
    fc.record({ oneOf: list(schema) }),
    fc.record({ allOf: list(object) }),
    merged(object, fc.record({ oneOf: list(object) })),
  );
  return {
    schema: merged(
      fc.oneof({ maxDepth: 2, depthSize: "large" }, leaf, { weight: 3, arbitrary: branch }),
      rarely(fc.record({ description: text })),
    ),
    // A reference stands only inside a container, where it may be recursive.
    held: fc.oneof({ weight: 5, arbitrary: schema }, fc.constant({ $ref: "#/$defs/Part" })),
  };
});

const { anyValue } = fc.letrec((tie) => ({
  anyValue: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie("anyValue"), { maxLength: 2 }),
    fieldsOf(tie("anyValue")),
  ),
}));

/** Values that follow a schema's outline. Many miss a bound, and a few have a part of any type. */
function valuesNear(schema, defs, depth) {
  if (depth > 4 || typeof schema !== "object") return scalar;
  const near = (part) => valuesNear(part, defs, depth + 1);
  if (schema.$ref) return near(defs.Part);
  if ("const" in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.allOf) return merged(...schema.allOf.map(near));
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches && !schema.type) return fc.oneof(...branches.map(near));
  const ofType = (type) => {
    if (type === "string") return text;
    if (type === "boolean") return fc.boolean();
    if (type === "null") return fc.constant(null);
    if (type === "number" || type === "integer") return fc.constantFrom(-1, 0, 1, 1.5, 2, 4);
    if (schema.prefixItems) return fc.tuple(...schema.prefixItems.map(near));
    if (type === "array") return fc.array(near(schema.items), { maxLength: 2 });
    const fields = Object.fromEntries(Object.entries(schema.properties).map(([k, part]) => [k, near(part)]));
    return merged(
      schema.additionalProperties ? fieldsOf(near(schema.additionalProperties)) : fc.constant({}),
      fc.record(fields, { requiredKeys: schema.required }),
      branches ? fc.oneof(...branches.map(near)) : fc.constant({}),
    );
  };
  return fc.oneof({ weight: 12, arbitrary: fc.oneof(...[schema.type].flat().map(ofType)) }, scalar);
}

/** A valid 2020-12 schema of an object with the one field `v`, and values for that field. */
export const schemasWithValues = fc.tuple(anySchema, anySchema).chain(([v, Part]) =>
  fc.record({
    schema: fc.constant({ type: "object", properties: { v }, required: ["v"], $defs: { Part } }),
    values: fc.tuple(...Array(6).fill(valuesNear(v, { Part }, 0)), anyValue, anyValue),
  }),
);

const KEYWORDS = `type properties required items prefixItems additionalItems additionalProperties enum const
  patternProperties propertyNames anyOf oneOf allOf not if then else $ref $defs $id definitions default title
  description nullable minimum maxItems minItems pattern format contains dependencies dependentSchemas
  unevaluatedProperties unevaluatedItems multipleOf a __proto__`.split(/\s+/);
const WORDS = [
  "object",
  "array",
  "string",
  "null",
  "Date",
  "#",
  "#/$defs/a",
  "#/properties/a",
  "a",
  "(",
  "%",
];

/** Keywords with values of any kind: mostly not valid schemas. */
export const { junkSchema } = fc.letrec((tie) => ({
  junkSchema: fc
    .array(fc.tuple(fc.constantFrom(...KEYWORDS), tie("junk")), { minLength: 1, maxLength: 5 })
    .map(Object.fromEntries),
  junk: fc.oneof(
    { maxDepth: 4, depthSize: "large" },
    fc.oneof(fc.constantFrom(...WORDS), scalar),
    tie("junkSchema"),
    fc.record({ a: tie("junkSchema") }),
    fc.array(tie("junk"), { maxLength: 3 }),
  ),
}));

export { anyValue };
