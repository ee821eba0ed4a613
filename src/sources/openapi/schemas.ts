import { toIdentifier } from "../../tools/identifiers";
import { numberer } from "../../tools/numberer";
import { pointerKey } from "../../tools/schema/pointer";
import type { JsonSchema } from "../../tools/types";
import { type Fields, isFields } from "../../tools/values";
import { withClues } from "./clues";
import { isBinary, UPLOAD, withModernBounds, withNull, withTextMembers } from "./dialect";
import { fieldsOf, isOn, listOf, propertiesOf } from "./document";
import { isRounded } from "./integers";
import type { References } from "./references";

const words = (text: string) => new Set(text.split(/\s+/));
const ONE_SCHEMA = words(`items additionalItems additionalProperties unevaluatedItems unevaluatedProperties
  propertyNames contains not if then else`);
const SCHEMA_LISTS = words("allOf anyOf oneOf prefixItems items");
const SCHEMA_MAPS = words("properties patternProperties dependentSchemas");
const VALUES =
  words(`type enum const default description deprecated format pattern minLength maxLength minimum
  maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems minContains maxContains
  minProperties maxProperties dependentRequired contentEncoding`);
/** Beside a 3.0 `$ref` these do no harm, where a generator's `type: object` would let nothing through. */
const KEPT_BESIDE_REF = words("$ref description deprecated default");
const COMBINERS = ["allOf", "anyOf", "oneOf"];
const DEFS = "#/$defs/";
/** Deeper schemas continue as a definition, which keeps the call stack short. */
const MAX_INLINE_DEPTH = 50;

/** Turns a document's schemas into JSON Schema, for one direction: what is sent, or what comes back. */
export class SchemaConverter {
  /** Everything that the converted schemas refer to. */
  readonly defs: Record<string, unknown> = Object.create(null);
  readonly #references: References;
  readonly #isRequest: boolean;
  readonly #names = new Map<Fields, string>();
  readonly #unique = numberer("");
  readonly #pending: [name: string, schema: Fields][] = [];
  /** YAML anchors and dereferenced documents share objects, and may form cycles. */
  readonly #converted = new Map<Fields, JsonSchema | "in progress">();

  constructor(references: References, direction: "request" | "reply") {
    this.#references = references;
    this.#isRequest = direction === "request";
  }

  convert(schema: unknown): JsonSchema {
    const converted = fieldsOf(this.#subschema(schema, 0));
    for (let next = this.#pending.pop(); next; next = this.#pending.pop()) {
      this.defs[next[0]] = this.#subschema(next[1], 0);
    }
    return converted;
  }

  /** A converted schema with the definitions that it reaches, so that it can be sent to a model on its own. */
  standalone(schema: JsonSchema): JsonSchema {
    const reached = new Map<string, unknown>();
    const nodes = new Set<unknown>([schema]);
    for (const node of nodes) {
      const { $ref } = fieldsOf(node);
      if (typeof $ref === "string") {
        const name = $ref.slice(DEFS.length);
        if (name in this.defs) nodes.add(reached.set(name, this.defs[name]).get(name));
      }
      for (const child of Object.values(node as Fields))
        if (typeof child === "object" && child) nodes.add(child);
    }
    return reached.size > 0 ? { ...schema, $defs: Object.fromEntries(reached) } : schema;
  }

  #subschema(schema: unknown, depth: number): JsonSchema | boolean {
    if (typeof schema === "boolean") return schema;
    if (!isFields(schema)) return {};
    const known = this.#converted.get(schema);
    if (typeof known === "object") return known;
    if (known || depth > MAX_INLINE_DEPTH) return this.#refTo(schema, String(schema.title ?? "Schema"));
    this.#converted.set(schema, "in progress");
    const converted = this.#ownKeywords(schema, depth);
    this.#converted.set(schema, converted);
    return converted;
  }

  #ownKeywords(schema: Fields, depth: number): JsonSchema {
    const inner = (subschema: unknown) => this.#subschema(subschema, depth + 1);
    if (isBinary(schema)) {
      const { description } = schema;
      // Only a JSON reply is typed by its schema, and JSON holds no bytes.
      return withNull(
        { ...(this.#isRequest ? UPLOAD : { type: "string" }), ...(description ? { description } : {}) },
        schema,
      );
    }
    const converted: JsonSchema = {};
    const isReference = this.#references.ignoresSiblings && typeof schema.$ref === "string";
    for (const [keyword, value] of Object.entries(schema)) {
      if ((isReference && !KEPT_BESIDE_REF.has(keyword)) || isRounded(schema, keyword)) continue;
      if (VALUES.has(keyword)) converted[keyword] = value;
      else if (keyword === "required" && Array.isArray(value)) converted.required = value.map(String);
      else if (keyword === "$ref") Object.assign(converted, this.#ref(String(value)));
      else if (SCHEMA_LISTS.has(keyword) && Array.isArray(value)) {
        // Published alternatives often overlap, and only the server knows which one it will pick.
        converted[keyword === "oneOf" && !schema.anyOf ? "anyOf" : keyword] = value.map(inner);
      } else if (ONE_SCHEMA.has(keyword)) converted[keyword] = inner(value);
      else if (SCHEMA_MAPS.has(keyword) && isFields(value)) {
        // A closed object keeps them, so that what was read can be sent back.
        const keepsAll = this.#isRequest && schema.additionalProperties === false;
        const kept = Object.entries(value).filter(([, property]) => keepsAll || !this.#isHidden(property));
        const marked = (property: unknown) =>
          keepsAll && this.#isHidden(property)
            ? { ...fieldsOf(inner(property)), readOnly: true }
            : inner(property);
        converted[keyword] = Object.fromEntries(kept.map(([name, property]) => [name, marked(property)]));
      }
    }
    this.#waiveHidden(converted, schema);
    this.#dropRequiredDefaults(converted, schema);
    const told = this.#isRequest ? withClues(converted, schema, this.#references) : converted;
    return withNull(withTextMembers(withModernBounds(told)), schema);
  }

  #ref(ref: string): JsonSchema {
    const target = this.#references.target(ref);
    return isFields(target) ? this.#refTo(target, pointerKey(ref.replace(/^.*[/#]/, ""))) : {};
  }

  #refTo(schema: Fields, hint: string): JsonSchema {
    let name = this.#names.get(schema);
    if (name === undefined) {
      const base = toIdentifier(hint);
      name = this.#unique(base, (name) => name in this.defs);
      this.#names.set(schema, name);
      this.defs[name] = {};
      this.#pending.push([name, schema]);
    }
    return { $ref: DEFS + name };
  }

  /** A `readOnly` property is not sent, and a `writeOnly` one does not come back. */
  #isHidden(property: unknown): boolean {
    const keyword = this.#isRequest ? "readOnly" : "writeOnly";
    return this.#references.parts(property).some((part) => isOn(part[keyword]));
  }

  /** A property's default is never filled in, so it must not make a required one look optional. */
  #dropRequiredDefaults(converted: JsonSchema, schema: Fields): void {
    const properties = fieldsOf(converted.properties);
    for (const name of listOf(converted.required).map(String)) {
      const parts = this.#references.parts(fieldsOf(schema.properties)[name]);
      if (!Object.hasOwn(properties, name) || !parts.some((part) => "default" in part)) continue;
      const { default: _, ...own } = fieldsOf(properties[name]);
      const isInherited = this.#isRequest && parts.slice(1).some((part) => "default" in part);
      // Other uses need the shared schema's default, and a default is inherited only from the first part.
      properties[name] = isInherited ? { allOf: [{}, own] } : own;
    }
  }

  /** One part of an `allOf` may require a property that another part hides. */
  #waiveHidden(converted: JsonSchema, schema: Fields): void {
    const waive = (part: unknown) => {
      if (!isFields(part) || !Array.isArray(part.required)) return part;
      const properties = propertiesOf(this.#references.parts(schema));
      return {
        ...part,
        required: part.required.filter((name) => !this.#isHidden(properties.get(name)?.[0])),
      };
    };
    Object.assign(converted, waive(converted));
    for (const keyword of COMBINERS) {
      if (keyword in converted) converted[keyword] = listOf(converted[keyword]).map(waive);
    }
  }
}
