import type { Fields } from "../../tools/values";
import { fieldsOf, isOn, listOf, propertiesOf, textOf } from "./document";
import { UnsupportedError } from "./errors";
import { kindOf } from "./media";
import type { Operation } from "./operations";
import type { References } from "./references";
import { type Serialization, serializationOf } from "./styles";

/** The first style of each place is its default. Earlier places keep their names in a clash. */
const STYLES = {
  path: ["simple", "label", "matrix"],
  query: ["form", "spaceDelimited", "pipeDelimited", "deepObject"],
  header: ["simple"],
  cookie: ["form"],
} as const;
const PLACES = Object.keys(STYLES);

export const PATH_VARIABLE = /\{([^{}]+)\}/g;

export type Place = keyof typeof STYLES;

export interface Parameter extends Serialization {
  /** Its field in the tool's input: its name, unless that is taken. */
  readonly key: string;
  readonly place: Place;
  readonly required: boolean;
  readonly isJson: boolean;
  readonly schema: unknown;
  /** Whether its schema is an object that lists this key. */
  lists(key: string): boolean;
  readonly fields: Fields;
}

/** Some paths have a router's form, as `/users/:id`, or repeat a query parameter, as `/search?q={q}`. */
export function withPlainPath(operation: Operation, references: References): Operation {
  const { path, item, fields } = operation;
  if (!/\?|\/:/.test(path)) return operation;
  const declared = [...listOf(item.parameters), ...listOf(fields.parameters)].map((entry) =>
    references.resolve(entry),
  );
  const isDeclared = (place: Place, name: string) =>
    declared.some((each) => each.in === place && each.name === name);
  const braced = (text: string, name: string) =>
    isDeclared("path", name) && !path.includes(`{${name}}`) ? `{${name}}` : text;
  const left = path
    .replace(/:([\w-]+)/g, braced)
    .replace(/:(\w+)/g, braced)
    .replace(/(?<=[?&])([^=&?]+)=\{([^{}]+)\}(?:&|$)/g, (pair, name, variable) =>
      isDeclared("query", name) && !isDeclared("path", variable) ? "" : pair,
    );
  return { ...operation, path: left.replace(/[?&]$/, "") };
}

export function parametersOf(operation: Operation, references: References, hasBody: boolean): Parameter[] {
  const variables = new Set(Array.from(operation.path.matchAll(PATH_VARIABLE), (match) => match[1]));
  // Later ones win: the operation's over its path's, and those over the stand-in for an undeclared variable.
  const declared = new Map<string, Fields>();
  for (const entry of [
    ...Array.from(variables, (name) => ({ name, in: "path", schema: { type: ["string", "number"] } })),
    ...listOf(operation.item.parameters),
    ...listOf(operation.fields.parameters),
  ]) {
    const fields = references.resolve(entry);
    if (fields.name === undefined) throw new UnsupportedError("One of its parameters has no name.");
    const name = String(fields.name);
    if (fields.in === "path" && !variables.has(name)) continue;
    declared.set(identityOf(String(fields.in), name), fields);
  }

  const rank = (fields: Fields) => PLACES.indexOf(String(fields.in));
  const sorted = [...declared.values()].sort((a, b) => rank(a) - rank(b));
  const names = new Set(sorted.map(({ name }) => String(name)));
  const taken = new Set(hasBody ? ["body"] : []);
  return sorted.map((fields) => {
    const name = String(fields.name);
    let key = name;
    while (taken.has(key) || (key !== name && names.has(key))) key = `${fields.in}_${key}`;
    taken.add(key);
    return parameterOf(fields, name, key, references);
  });
}

function parameterOf(fields: Fields, name: string, key: string, references: References): Parameter {
  if (!PLACES.includes(textOf(fields.in))) {
    throw new UnsupportedError(
      `The parameter ${name} is in "${fields.in}", not in a path, query, header or cookie.`,
    );
  }
  const place = textOf(fields.in) as Place;
  const serialization = serializationOf(name, fields, STYLES[place][0]);
  if (!STYLES[place].some((style) => style === serialization.style)) {
    throw new UnsupportedError(
      `The ${place} parameter ${name} cannot have the style "${serialization.style}".`,
    );
  }
  if (place === "header" && !/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
    throw new UnsupportedError(`${JSON.stringify(name)} is not a valid name for a header.`);
  }
  const [mediaType = "", media] = Object.entries(fieldsOf(fields.content))[0] ?? [];
  return {
    ...serialization,
    // The specification gives it only to a query parameter that is described by a schema.
    allowReserved: serialization.allowReserved && place === "query" && !fields.content,
    key,
    place,
    required: place === "path" || isOn(fields.required),
    isJson: kindOf(mediaType) === "json",
    schema: fields.schema ?? fieldsOf(media).schema,
    lists: (key) => propertiesOf(references.parts(fields.schema)).has(key),
    fields,
  };
}

/** What makes two parameters the same one. */
export function identityOf(place: string, name: string): string {
  return `${place} ${place === "header" ? name.toLowerCase() : name}`;
}
