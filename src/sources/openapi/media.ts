export type MediaKind = "json" | "form" | "multipart" | "text" | "bytes";

/** `Text/HTML; charset=utf-8` gives `text/html`. */
export function essenceOf(mediaType: string): string {
  return mediaType.replace(/;.*/s, "").trim().toLowerCase();
}

/** A charset is no sign of text: some servers add one to every type. */
export function kindOf(mediaType: string): MediaKind {
  const essence = essenceOf(mediaType);
  if (/[/+]json$/.test(essence)) return "json";
  if (essence === "application/x-www-form-urlencoded") return "form";
  if (essence === "multipart/form-data") return "multipart";
  const isText = /^text\/|[/+.-](xml|yaml|ndjson|jsonl|javascript|graphql|sql|csv|diff|patch)$/.test(essence);
  return isText ? "text" : "bytes";
}

/** A request may carry these formats as bytes, but they hold only text. */
export function replyKindOf(mediaType: string): MediaKind {
  const isText = /[/+.-](json-[\d.]+|json-seq|jsonlines|jwt|pem-file|toml)$/.test(essenceOf(mediaType));
  return isText ? "text" : kindOf(mediaType);
}

/** Whether a value written as JSON is valid under this type. */
export function holdsJson(mediaType: string): boolean {
  return /^text\/plain$|[/+]json$|[/+.-](ndjson|jsonl)$/.test(essenceOf(mediaType));
}

/** Text is always written as UTF-8, whatever charset the document names. */
export function labelFor(mediaType: string, content: unknown): string {
  return content instanceof Uint8Array
    ? mediaType
    : mediaType.replace(/(?<=charset=)(?!"?utf-8)[^;]*/i, "utf-8");
}

/** The media type that a program can do most with. */
export function preferred(mediaTypes: readonly string[]): string | undefined {
  const kinds: MediaKind[] = ["json", "form", "multipart", "text", "bytes"];
  const rank = (type: string) => (essenceOf(type) === "application/json" ? -1 : kinds.indexOf(kindOf(type)));
  return mediaTypes.toSorted((a, b) => rank(a) - rank(b))[0];
}
