const MAX_DEPTH = 4;
const MAX_MEMBERS = 20;
const MAX_TEXT_CHARS = 1000;

/** The start of a value that is too large to log. It uses builtins that a program can break, so it may throw. */
export function abridge(value: unknown, depth: number): unknown {
  if (typeof value === "string")
    return value.length > MAX_TEXT_CHARS ? `${value.slice(0, MAX_TEXT_CHARS)}…` : value;
  if (typeof value !== "object" || value === null || value instanceof RegExp) return value;
  if (value instanceof Error) return abridge(`${value}`, depth);
  // A date or a URL.
  if ("toJSON" in value && Object.keys(value).length === 0) return value;
  if (depth === MAX_DEPTH) return "…";
  const isList =
    Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
  const members: [string, unknown][] = [];
  for (const member of isList ? (value as unknown[]) : Object.keys(value)) {
    if (members.length === MAX_MEMBERS) {
      members.push(["…", "…[more]"]);
      break;
    }
    members.push([isList ? "" : `${member}`, abridge(isList ? member : value[member as never], depth + 1)]);
  }
  return isList ? members.map((member) => member[1]) : Object.fromEntries(members);
}
