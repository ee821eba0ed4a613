import { numberer } from "../../tools/numberer";
import { type Fields, isFields } from "../../tools/values";
import { fieldsOf, listOf, textOf } from "./document";
import type { UnsupportedError } from "./errors";
import type { References } from "./references";
import type { OperationInfo } from "./types";

const METHODS = new Set(["get", "put", "post", "delete", "options", "head", "patch", "trace"]);
const READ_ONLY = new Set(["GET", "HEAD", "OPTIONS"]);

export interface Operation extends OperationInfo {
  readonly fields: Fields;
  /** The path item, whose parameters and servers its operations share. */
  readonly item: Fields;
  /** Why it cannot become a tool, where that shows without reading it. */
  readonly fault: string | undefined;
}

type Unnamed = Omit<Operation, "name" | "operationId" | "tags" | "annotations">;

/** Every operation in the document, in its order, each under a name of its own. */
export function operationsOf(document: Fields, references: References): Operation[] {
  const paths = Object.entries(fieldsOf(document.paths)).filter(([path]) => !path.startsWith("x-"));
  const webhooks = Object.entries(fieldsOf(document.webhooks));
  return named([
    ...paths.flatMap(([path, item]) => operationsAt(path, item, references)),
    ...webhooks
      .flatMap(([path, item]) => operationsAt(path, item, references))
      .map((webhook) => ({
        ...webhook,
        fault: "A webhook is a request that the API sends, not one it takes.",
      })),
  ]);
}

function operationsAt(path: string, pathItem: unknown, references: References): Unnamed[] {
  let item: Fields;
  try {
    item = references.resolve(pathItem);
  } catch (error) {
    return [{ method: "*", path, fields: {}, item: {}, fault: (error as UnsupportedError).message }];
  }
  return Object.entries(item)
    .filter(([key]) => METHODS.has(key.toLowerCase()))
    .map(([key, operation]) => {
      const method = key.toUpperCase();
      try {
        return {
          method,
          path,
          fields: references.resolve(operation),
          item,
          fault: faultOf(method, path, operation),
        };
      } catch (error) {
        return { method, path, fields: {}, item, fault: (error as UnsupportedError).message };
      }
    });
}

function faultOf(method: string, path: string, operation: unknown): string | undefined {
  if (!isFields(operation)) return "The operation is not an object.";
  if (!path.startsWith("/")) return "Its path does not start with a slash.";
  if (method === "TRACE") return "TRACE would echo the host's credentials to the program.";
  return undefined;
}

/** A made-up name never takes the place of an `operationId`, wherever in the document that comes. */
function named(operations: Unnamed[]): Operation[] {
  const ids = new Set(operations.map(({ fields }) => textOf(fields.operationId)));
  const taken = new Set<string>();
  const unique = numberer("_");
  return operations.map((operation) => {
    const id = textOf(operation.fields.operationId);
    const base = id || nameFromRoute(operation);
    const name = unique(base, (name) => taken.has(name) || (name !== id && ids.has(name)));
    taken.add(name);
    const tags = listOf(operation.fields.tags).map(String);
    return {
      ...operation,
      name,
      operationId: id,
      tags,
      annotations: { readOnlyHint: READ_ONLY.has(operation.method) },
    };
  });
}

/** `GET /pets/{id}` gives `get_pets_id`. */
function nameFromRoute({ method, path }: Unnamed): string {
  return (`${method.toLowerCase()} ${path}`.match(/[\p{L}\p{N}_]+/gu) ?? []).join("_");
}
