import { isIdentifier } from "./identifiers";
import { loadPrinter } from "./lazy";
import { toJsonSchema } from "./standard-schema";

/**
 * The TypeScript type of a TypeBox, JSON or Standard Schema. Named types that it needs follow it, each
 * after a semicolon. Given a `name`, the result is whole statements that start with `type <name> =`.
 */
export function schemaToTypeScript(schema: object | boolean, options: { name?: string } = {}): string {
  const { name } = options;
  if (name !== undefined && !isIdentifier(name)) {
    throw new TypeError(`A type's name must be an identifier, and ${JSON.stringify(name)} is not.`);
  }
  return loadPrinter().printType(schema instanceof Object ? toJsonSchema(schema, "output") : schema, name);
}
