import { isViewable } from "../../tools/image";
import type { JsonSchema } from "../../tools/types";
import { BYTES, isBinary } from "./dialect";
import { fieldsOf, typesOf } from "./document";
import { preferred, replyKindOf } from "./media";
import type { Operation } from "./operations";
import type { References } from "./references";
import type { SchemaConverter } from "./schemas";

interface DeclaredReply {
  readonly mediaType: string;
  readonly types: readonly unknown[];
}

export interface ExpectedReply {
  readonly accept: string | undefined;
  readonly schema: JsonSchema | undefined;
  /** Whether the signature has bytes and no text, so that no label may turn the reply into a string. */
  readonly meansBytes: boolean;
  /** Whether the signature has a string, so that a reply must be one even if some of it cannot be decoded. */
  readonly meansText: boolean;
  /** Whether the document means a text as JSON, for when the server does not say. Absent if it never does. */
  readonly meansJson: ((text: string) => boolean) | undefined;
  /** Whether any body that the document declares is JSON with a type other than string. */
  readonly meansTypedJson: boolean;
  /** Whether every body that the document declares is JSON with a type other than string. */
  readonly meansOnlyJson: boolean;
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
  const jsonReplies: DeclaredReply[] = [];
  for (const status of statuses) {
    const content = fieldsOf(references.resolveOrEmpty(responses[status]).content);
    const mediaType = preferred(Object.keys(content));
    if (operation.method === "HEAD" || status === "204" || status === "205") {
      alternatives.set("null", { type: "null" });
    } else if (mediaType === undefined) {
      // Many documents leave out a body that the server does send.
      alternatives.set("unknown", {});
    } else {
      mediaTypes.add(mediaType);
      const { schema } = fieldsOf(content[mediaType]);
      const isAnyJson = mediaType === "*/*" && !references.parts(schema).some(isBinary);
      const kind = isAnyJson ? "json" : replyKindOf(mediaType);
      if (kind === "json") jsonReplies.push({ mediaType, types: typesIn(schema, references) });
      if (kind === "json") alternatives.set(fieldsOf(schema).$ref ?? schema, schemas.convert(schema));
      else if (isViewable(mediaType) || mediaType === "image/*") alternatives.set("unknown", {});
      else if (kind === "text" || kind === "form") alternatives.set("string", { type: "string" });
      else alternatives.set("bytes", BYTES);
    }
  }
  const meansOnlyJson =
    jsonReplies.length > 0 &&
    !["unknown", "string", "bytes"].some((kind) => alternatives.has(kind)) &&
    jsonReplies.every(isTyped);
  if (alternatives.has("unknown") && alternatives.size > 1) {
    alternatives.delete("unknown");
    alternatives.set("null", { type: "null" });
  }
  const anyOf = [...alternatives.values()];
  const schema = anyOf.length > 1 ? { anyOf } : anyOf[0];
  return {
    accept: [...mediaTypes].join(", ") || undefined,
    schema: schema && !alternatives.has("unknown") ? { ...schema, $defs: schemas.defs } : undefined,
    meansBytes: alternatives.has("bytes") && !alternatives.has("string"),
    meansText: alternatives.has("string") || jsonReplies.some(({ types }) => types.includes("string")),
    meansJson:
      jsonReplies.length > 0 ? (text) => jsonReplies.some((reply) => isJsonFor(text, reply)) : undefined,
    meansTypedJson: jsonReplies.some(isTyped),
    meansOnlyJson,
  };
}

/** Servers send a string bare, and `1.10` must not become a number. */
function isJsonFor(text: string, reply: DeclaredReply): boolean {
  if (isTyped(reply)) return true;
  const { mediaType, types } = reply;
  return mediaType !== "*/*" && (types.length === 0 || text.startsWith('"'));
}

const isTyped = ({ types }: DeclaredReply): boolean =>
  types.some((type) => type !== "string" && type !== "null");

function typesIn(schema: unknown, references: References): unknown[] {
  const parts = references.variants([schema]).flat();
  return parts.flatMap((part) =>
    part.properties || part.additionalProperties ? ["object"] : part.items ? ["array"] : typesOf(part),
  );
}
