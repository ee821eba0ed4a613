import type { JsonSchema } from "../../tools/types";
import type { Fields } from "../../tools/values";
import { fieldsOf, listOf, propertiesOf, textOf } from "./document";
import type { References } from "./references";

/** Adds what tells a model how to write a value, and changes no check. */
export function withClues(converted: JsonSchema, declared: Fields, references: References): JsonSchema {
  // On a parent, its tags would be told of each child too.
  if (declared.discriminator && (declared.oneOf ?? declared.anyOf))
    return withTags(converted, declared, references);
  if (declared.type !== "string" || declared.description) return converted;
  const example = declared.example ?? listOf(declared.examples)[0];
  if (typeof example === "string") converted.examples = [example];
  // A title of one or two words only names the type.
  if (/ .* /.test(textOf(declared.title))) converted.description = textOf(declared.title);
  return converted;
}

/** Where the tag is declared as any string, only the mapping has its values. */
function withTags(converted: JsonSchema, declared: Fields, references: References): JsonSchema {
  const { propertyName, mapping } = fieldsOf(declared.discriminator);
  const tags = Object.keys(fieldsOf(mapping));
  const schemas = propertiesOf(references.variants([declared]).flat()).get(textOf(propertyName)) ?? [];
  const isListed = references
    .variants(schemas)
    .flat()
    .some((part) => "enum" in part || "const" in part);
  if (tags.length === 0 || isListed) return converted;
  const description =
    `${textOf(declared.description)} Its ${propertyName} is one of: ${tags.join(", ")}.`.trim();
  return { ...converted, description };
}
