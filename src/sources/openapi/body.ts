import type { Fields } from "../../tools/values";
import { isBinary, TEXT_OR_BYTES } from "./dialect";
import { fieldsOf, isOn, propertiesOf, textOf, typesOf } from "./document";
import { UnsupportedError } from "./errors";
import { holdsJson, kindOf, type MediaKind, preferred } from "./media";
import type { Operation } from "./operations";
import type { References } from "./references";

export interface RequestBody {
  readonly kind: MediaKind;
  readonly mediaType: string;
  readonly required: boolean;
  readonly description: string;
  readonly schema: unknown;
  /** How each field of a form is written. */
  readonly encoding: Fields;
  /** For each field that a form's schema lists, whether the field's own schema lists a key. */
  readonly listers: ReadonlyMap<string, (key: string) => boolean>;
  /** The fields of a multipart form that are files. */
  readonly files: ReadonlySet<string>;
  /** Those where a file is one alternative. */
  readonly possibleFiles: ReadonlySet<string>;
  /** Those whose schema says nothing of their value, which is how 3.1 describes a file. */
  readonly untyped: ReadonlySet<string>;
  /** The multipart form that the operation takes too. It has no `null` or empty list, so it is the second choice. */
  readonly forFiles?: {
    readonly form: RequestBody;
    /** The fields in which a call may give a file. */
    readonly fileFields: readonly string[];
    /** The fields in which the usual type takes no file, but a record with its `data`, or else an address or id. */
    readonly instead: ReadonlyMap<string, "record" | "reference">;
  };
}

export function bodyOf({ method, fields }: Operation, references: References): RequestBody | undefined {
  const body = references.resolve(fields.requestBody);
  const content = fieldsOf(body.content);
  const types = Object.keys(content);
  const declared = preferred(types.filter((type) => !isMisfit(type, content, references)));
  if (declared === undefined) return undefined;
  if (method === "GET" || method === "HEAD") {
    if (isOn(body.required))
      throw new UnsupportedError(`It needs a body, which fetch cannot send with ${method}.`);
    return undefined;
  }
  const usual = bodyAs(declared, body, references);
  const multipart = types.find((type) => type !== declared && kindOf(type) === "multipart");
  const form = multipart === undefined ? undefined : bodyAs(multipart, body, references);
  if (!form) return usual;
  const instead = new Map<string, "record" | "reference">();
  for (const [name, field] of propertiesOf(references.variants([usual.schema]).flat())) {
    const parts = itemVariants(field, references).flat();
    if (!isFile(parts)) instead.set(name, propertiesOf(parts).has("data") ? "record" : "reference");
  }
  const fileFields = [...form.possibleFiles.union(form.untyped.difference(instead))];
  return fileFields.length > 0 ? { ...usual, forFiles: { form, fileFields, instead } } : usual;
}

function bodyAs(declared: string, body: Fields, references: References): RequestBody {
  const { schema, encoding } = fieldsOf(fieldsOf(body.content)[declared]);
  const variants = references.variants([schema]);
  const isStructured = variants.flat().some(hasStructure);
  const mediaType = concreteType(declared, isStructured);
  const kind = kindOf(mediaType);
  const needsStructure =
    references.parts(schema).some(hasStructure) || (kind === "text" && isStructured && !holdsJson(mediaType));
  if (
    ((kind === "text" || kind === "bytes") && needsStructure && !variants.some(isText)) ||
    /^multipart\/(?!form-data)/i.test(mediaType)
  ) {
    throw new UnsupportedError(`Its body is ${mediaType}. Only JSON, forms, text and bytes can be written.`);
  }
  const properties = kind === "form" || kind === "multipart" ? [...propertiesOf(variants.flat())] : [];
  const namesWhere = (fits: (variants: Fields[][]) => boolean) =>
    new Set(properties.filter(([, field]) => fits(itemVariants(field, references))).map(([name]) => name));
  return {
    kind,
    mediaType,
    required: isOn(body.required),
    description: textOf(body.description),
    schema: schemaFor(kind, schema, references),
    encoding: fieldsOf(encoding),
    listers: new Map(
      properties.map(([name, field]) => [
        name,
        (key) => propertiesOf(references.variants(field).flat()).has(key),
      ]),
    ),
    files: namesWhere((variants) => variants.some(isFile) && !variants.some(isPlain)),
    possibleFiles: namesWhere((variants) => variants.some(isFile)),
    untyped: namesWhere((variants) => !variants.some(isPlain)),
  };
}

function schemaFor(kind: MediaKind, schema: unknown, references: References): unknown {
  if (kind === "multipart" && hasNoFields(schema, references)) return DEFAULT_SCHEMAS.multipart;
  if (kind === "bytes" || isBinary(references.resolveOrEmpty(schema))) return TEXT_OR_BYTES;
  return schema ?? DEFAULT_SCHEMAS[kind];
}

function hasNoFields(schema: unknown, references: References): boolean {
  const parts = references.variants([schema]).flat();
  return parts.some((part) => isBinary(part) || typesOf(part).length > 0) && !parts.some(describesObject);
}

/** Documents list one schema under several types, though a form has fields and a JSON Patch is a list. */
function isMisfit(mediaType: string, content: Fields, references: References): boolean {
  const { schema } = fieldsOf(content[mediaType]);
  if (kindOf(mediaType) === "multipart")
    return hasNoFields(schema, references) && Object.keys(content).some((type) => kindOf(type) === "bytes");
  const isPatch = (type: string) => type.includes("json-patch");
  return (
    isPatch(mediaType) &&
    Object.keys(content).some((type) => kindOf(type) === "json" && !isPatch(type)) &&
    references.parts(schema).flatMap(typesOf).includes("object")
  );
}

/** What describes one part of a multipart form: the field's schemas, and those of its items. */
function itemVariants(field: unknown[], references: References): Fields[][] {
  const items = references
    .variants(field)
    .flat()
    .map((part) => part.items);
  return references.variants([...field, ...items]);
}

const isFile = (parts: Fields[]): boolean => parts.some(isBinary);
const isPlain = (parts: Fields[]): boolean => !isFile(parts) && parts.some(isTyped);

/** A null is no part, and a list that describes its items leaves it to them. */
function isTyped(schema: Fields): boolean {
  if (typesOf(schema).some((type) => type !== "null" && !(type === "array" && schema.items))) return true;
  return ["properties", "enum", "const"].some((keyword) => keyword in schema);
}

const DEFAULT_SCHEMAS = {
  json: {},
  form: { type: "object" },
  multipart: { type: "object" },
  text: { type: "string" },
};

const describesObject = (schema: Fields): boolean =>
  (typesOf(schema).includes("object") && !isBinary(schema)) || "properties" in schema;
const hasStructure = (schema: Fields): boolean =>
  describesObject(schema) || typesOf(schema).includes("array");

function isText(parts: Fields[]): boolean {
  return !parts.some(hasStructure) && parts.flatMap(typesOf).includes("string");
}

/** A request has to name one type where the document gives a range. */
function concreteType(mediaType: string, isStructured: boolean): string {
  if (!mediaType.includes("*")) return mediaType;
  if (isStructured || kindOf(mediaType) === "json") return "application/json";
  return kindOf(mediaType) === "text" ? "text/plain" : "application/octet-stream";
}
