import { realpathSync } from "node:fs";
import type { Static, TObject } from "@sinclair/typebox";
import { Errors, ValueErrorType } from "@sinclair/typebox/errors";
import leven from "leven";
import { resolveSettings } from "../../code-mode/settings";
import { APPROVAL_SLIP } from "../../tools/tool";
import { type Fields, isFields } from "../../tools/values";
import { readText } from "../read-text";
import { parseJsonc } from "./jsonc";
import { EDITOR_FIELDS, Entry, FIELD_FOR_TYPE, Settings } from "./schema";
import { workspaceOf } from "./variables";

export interface SourceConfig {
  /** The entry's key, and so its namespace. */
  name: string;
  /** Where the entry is, for messages: `mcp.json: mcpServers.github`. */
  place: string;
  entry: Entry;
}

export interface GatewayConfig {
  /** The file's real path. */
  path: string;
  /** What `${workspaceFolder}` and relative paths refer to. */
  workspace: string;
  sources: SourceConfig[];
  settings: Settings;
}

/** Reads an editor's MCP config. Throws an error that names the file and the field. */
export async function readConfig(file: string, warn: (line: string) => void): Promise<GatewayConfig> {
  const text = await readText(file);
  const isYamlDocument = /^openapi:/m.test(text);
  const root = isYamlDocument ? undefined : parseJsonc(text, file, { isText: goesToServer, isRead });
  if (isYamlDocument || (isFields(root) && typeof root.openapi === "string")) {
    const config = JSON.stringify({ mcpServers: { api: { openapi: file } } });
    throw new Error(`${file}: this is an OpenAPI document. Name it in a config: ${config}`);
  }
  const { mcpServers, servers, mcp, codeMode = {} } = isFields(root) ? root : ({} as Fields);
  const lists = Object.entries({
    mcpServers,
    servers,
    "mcp.servers": isFields(mcp) ? mcp.servers : undefined,
  });
  if (lists.every(([, list]) => list === undefined)) {
    throw new Error(`${file}: expected an object with "mcpServers" or "servers".`);
  }
  checkStrayKeys(root as Fields, `${file}: `, warn);
  if (isFields(mcp)) checkStrayKeys(mcp, `${file}: mcp.`, warn);
  if (isFields(mcp) && "codeMode" in mcp)
    throw new Error(`${file}: mcp.codeMode is not known here. Put it at the top level.`);

  const sources = new Map<string, SourceConfig>();
  for (const [key, list = {}] of lists) {
    if (!isFields(list)) throw new Error(`${file}: ${key} must be an object of servers by name.`);
    for (const [name, value] of Object.entries(list)) {
      const place = `${file}: ${key}.${name}`;
      if (isFields(value) && (value.disabled === true || value.enabled === false)) continue;
      if (sources.has(name)) throw new Error(`${place} has the same name as another server.`);
      sources.set(name, { name, place, entry: checkedEntry(value, place, warn) });
    }
  }
  return {
    path: realpathSync(file),
    workspace: workspaceOf(file),
    sources: [...sources.values()],
    settings: checkedSettings(codeMode, `${file}: codeMode`),
  };
}

function checkStrayKeys(fields: Fields, prefix: string, warn: (line: string) => void): void {
  for (const [key, value] of Object.entries(fields)) {
    if (APPROVAL_SLIP.test(key))
      throw new Error(`${prefix}${key} is not known here. Put "needsApproval" in each server's entry.`);
    const advice = adviceForTopLevel(key, value);
    if (advice) warn(`${prefix}${key} is not known, and is ignored. ${advice}.`);
  }
}

/** The file may be another app's, so only a key that was plainly meant for the gateway gets any. */
function adviceForTopLevel(key: string, value: unknown): string | undefined {
  if (key === "codeMode") return undefined;
  if (Object.hasOwn(Settings.properties, key)) return 'Put it in "codeMode"';
  if (key === "disabledTools") return "Put it in a server's entry";
  const isMeant = /^(bun.?)?code?.?mode?s?$/i.test(key) || (isFields(value) && "toolWhitelist" in value);
  return isMeant ? 'Write "codeMode"' : undefined;
}

function isRead([key]: (string | number)[]): boolean {
  return /^(mcpServers|servers|mcp|codeMode)$/.test(String(key));
}

/** Read as a number, a long id would lose digits and the version 3.10 would become 3.1. */
function goesToServer(path: (string | number)[]): boolean {
  return /^(mcpServers|servers) (args|env|headers)$/.test(`${path.at(-4)} ${path.at(-2)}`);
}

function checkedEntry(value: unknown, place: string, warn: (line: string) => void): Entry {
  const entry = checked(Entry, isFields(value) ? inUsualSpelling(value) : value, place);
  const [kind, other] = (["command", "url", "openapi"] as const).filter((field) => field in entry);
  if (!kind) throw new Error(`${place} needs "command", "url" or "openapi".`);
  if (other) throw new Error(`${place} has both "${kind}" and "${other}": keep one.`);
  const needed = FIELD_FOR_TYPE.get(entry.type ?? "");
  if (needed && needed !== kind)
    throw new Error(`${place}.type is "${entry.type}", which needs "${needed}".`);

  for (const holder of ["env", "headers"] as const) {
    if (entry[holder]?.needsApproval !== undefined)
      throw new Error(`${place}.${holder}.needsApproval is one level too deep. Put it beside "${holder}".`);
  }
  if (entry.envFile !== undefined && kind !== "command")
    warn(`${place}.envFile is ignored: it only sets the variables of a "command".`);
  for (const field of Object.keys(entry)) {
    if (Object.hasOwn(Entry.properties, field) || EDITOR_FIELDS.has(field)) continue;
    // Ignoring this slip would run tools unasked.
    if (/approval/i.test(field) || leven(field, "needsApproval") <= 2)
      throw new Error(`${place}.${field} is not known. Write "needsApproval".`);
    warn(`${place}.${field} is not known, and is ignored.`);
  }
  return entry;
}

/** Programs write `null` for a field that is not set, and editors differ in their words for HTTP. */
function inUsualSpelling(entry: Fields): Fields {
  const given = Object.entries(entry).filter(([, value]) => value !== null);
  const fields = Object.fromEntries(
    given.map(([name, value]) => [name.replace(/^(server|http)Url$/, "url"), value]),
  );
  if (typeof fields.type === "string")
    fields.type = fields.type.toLowerCase().replace(/^streamable[-_]?/, "");
  return fields;
}

function checkedSettings(value: unknown, place: string): Settings {
  const settings = checked(Settings, value, place);
  const { startupTimeout: _, ...options } = settings;
  try {
    resolveSettings({ ...options, tools: {} });
  } catch (error) {
    throw new Error((error as Error).message.replace(/^codeModeTool/, () => place));
  }
  return settings;
}

function checked<Schema extends TObject>(schema: Schema, value: unknown, place: string): Static<Schema> {
  const error = Errors(schema, value).First();
  if (!error) return value as Static<Schema>;
  const field = place + error.path.replace(/\/(\d+)(?=\/|$)/g, "[$1]").replaceAll("/", ".");
  if (error.type === ValueErrorType.ObjectAdditionalProperties) {
    throw new Error(`${field} is not known. There are: ${Object.keys(schema.properties).join(", ")}.`);
  }
  throw new Error(`${field} must be ${error.schema.description ?? "an object"}.`);
}
