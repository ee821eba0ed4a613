/** A copy of JSON data with each string changed. `change` is also given the string's path, such as `args[0]`. */
export function mapStrings(
  data: unknown,
  change: (text: string, path: string) => string,
  path = "",
): unknown {
  if (typeof data === "string") return change(data, path);
  if (Array.isArray(data)) return data.map((item, index) => mapStrings(item, change, `${path}[${index}]`));
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, item]) => [key, mapStrings(item, change, path ? `${path}.${key}` : key)]),
  );
}
