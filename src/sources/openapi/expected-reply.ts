import { isViewable } from "../../tools/image";
import type { JsonSchema } from "../../tools/types";
import { BYTES, isBinary } from "./dialect";
import { fieldsOf, typesOf } from "./document";
import { preferred, replyKindOf } from "./media";
import type { Operation } from "./operations";
import type { References } from "./references";
import { type DeclaredBody, type Meaning, meaningOf } from "./reply-meaning";
import type { SchemaConverter } from "./schemas";

export interface ExpectedReply {
  readonly accept: string | undefined;
  readonly schema: JsonSchema | undefined;
  /** By the body that the document declares for this status. If it has none, by those of all 2xx replies. */
  meaningAt(status: number): Meaning;
}

/** What a call gives when it succeeds: the union of the 2xx replies. */
export function expectedReply(
  operation: Operation,
  references: References,
  schemas: SchemaConverter,
): ExpectedReply {
  const responses = fieldsOf(operation.fields.responses);
  const successes = Object.keys(responses).filter((status) => /^2(\d\d|XX)$/i.test(status));
  // Beside other entries, `default` describes errors.
  const statuses = Object.keys(responses).join() === "default" ? ["default"] : successes;
  const mediaTypes = new Set<string>();
  const alternatives = new Map<unknown, JsonSchema>();
  const bodies = new Map<string, DeclaredBody>();
  for (const status of statuses) {
    if (operation.method === "HEAD" || status === "204" || status === "205") {
      alternatives.set("null", { type: "null" });
      continue;
    }
    const content = fieldsOf(references.resolveOrEmpty(responses[status]).content);
    const mediaType = preferred(Object.keys(content)) ?? "";
    const declared = fieldsOf(content[mediaType]).schema;
    const isFile = references.parts(declared).some(isBinary);
    const kind = kindOfBody(mediaType, isFile);
    // A file of JSON may hold any value.
    const schema = isFile ? undefined : declared;
    if (mediaType) mediaTypes.add(mediaType);
    bodies.set(status, { kind, mediaType, types: kind === "json" ? typesIn(schema, references) : [] });
    if (kind === "json") alternatives.set(fieldsOf(schema).$ref ?? schema, schemas.convert(schema));
    else alternatives.set(kind, kind === "string" ? { type: "string" } : kind === "bytes" ? BYTES : {});
  }
  if (alternatives.has("unknown") && alternatives.size > 1) {
    alternatives.delete("unknown");
    alternatives.set("null", { type: "null" });
  }
  const anyOf = [...alternatives.values()];
  const schema = anyOf.length > 1 ? { anyOf } : anyOf[0];
  return {
    accept: [...mediaTypes].join(", ") || undefined,
    schema: schema && !alternatives.has("unknown") ? { ...schema, $defs: schemas.defs } : undefined,
    meaningAt(status) {
      const own = bodies.get(String(status));
      return meaningOf(own && own.kind !== "unknown" ? [own] : [...bodies.values()]);
    },
  };
}

/** Many documents leave out a body that the server does send. */
function kindOfBody(mediaType: string, isFile: boolean): DeclaredBody["kind"] {
  if (!mediaType || isViewable(mediaType) || mediaType === "image/*") return "unknown";
  const kind = mediaType === "*/*" && !isFile ? "json" : replyKindOf(mediaType);
  return kind === "json" ? "json" : kind === "text" || kind === "form" ? "string" : "bytes";
}

function typesIn(schema: unknown, references: References): unknown[] {
  const parts = references.variants([schema]).flat();
  return parts.flatMap((part) => {
    if (part.type !== undefined) return typesOf(part);
    return part.properties || part.additionalProperties ? ["object"] : part.items ? ["array"] : [];
  });
}
