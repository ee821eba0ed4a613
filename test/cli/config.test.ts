// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors write variables this way
import { describe, expect, test } from "bun:test";
import { homedir } from "node:os";
import { join } from "node:path";
import { readConfig } from "../../src/gateway/config/read-config";
import { expandEntry } from "../../src/gateway/config/variables";
import { Secrets } from "../../src/sources/secrets";
import { project } from "./support";

const { cwd, write } = project();
const entry = { command: "npx", args: ["-y", "http://a//b", "/* 天気 */"] };
const body = JSON.stringify({ a: entry }, null, 2);
const clean = `{\n"mcpServers": ${body}\n}`;

async function read(content) {
  const warnings = [];
  const { sources } = await readConfig(write(content, "mcp.json"), (line) => warnings.push(line));
  return { entries: Object.fromEntries(sources.map(({ name, entry }) => [name, entry])), warnings };
}

describe("a config reads like a clean one", () => {
  test.each([
    ["as it is", clean],
    ["with a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["in UTF-16, as PowerShell writes it", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["in big-endian UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
    ["with comments and trailing commas", `// top\n{ /* a */ "mcpServers": ${body}, // b\n}`],
    ["with comments as keys", `{ "//": 1, "//": 2, "mcpServers": { "_comment": "x", ${body.slice(1)} }`],
    ["beside a setting that is given twice", `{ "a": 1, "a": { "b": 1, "b": 2 }, "servers": ${body} }`],
    ["as VS Code's mcp.json", { inputs: [], servers: { a: entry } }],
    ["inside VS Code's settings.json", { "editor.fontSize": 14, mcp: { servers: { a: entry } } }],
    ["with fields set to null", { mcpServers: { a: { ...entry, env: null, url: null, type: null } } }],
    ["beside disabled servers", { mcpServers: { a: entry, b: { disabled: true }, c: { enabled: false } } }],
  ])("%s", async (_, content) => {
    expect(await read(content)).toEqual({ entries: { a: entry }, warnings: [] });
  });

  test.each([
    [{ type: "streamable-http", url: "u" }],
    [{ type: "streamableHttp", serverUrl: "u" }],
    [{ type: "HTTP", httpUrl: "u" }],
  ])("with the remote server %j", async (a) => {
    expect((await read({ servers: { a } })).entries).toEqual({ a: { type: "http", url: "u" } });
  });

  test("with numbers for a server kept as they are written", async () => {
    const fields = '"args": [1234567890123456789, 1e3], "env": { "V": 3.10 }, "headers": { "X": 1.0 }';
    const { entries } = await read(
      `{ "servers": { "env": { "command": "x", "startupTimeout": 5, ${fields} } } }`,
    );
    expect(entries.env).toEqual({
      command: "x",
      startupTimeout: 5,
      args: ["1234567890123456789", "1e3"],
      env: { V: "3.10" },
      headers: { X: "1.0" },
    });
  });

  test.each([
    [{ codemode: { timeout: 1 } }, 'codemode is not known, and is ignored. Write "codeMode".'],
    [{ code_mode: {} }, 'code_mode is not known, and is ignored. Write "codeMode".'],
    [{ gateway: { toolWhitelist: [] } }, 'gateway is not known, and is ignored. Write "codeMode".'],
    [{ toolWhitelist: [] }, 'toolWhitelist is not known, and is ignored. Put it in "codeMode".'],
    [{ disabledTools: [] }, "disabledTools is not known, and is ignored. Put it in a server's entry."],
  ])("with a warning for %j at the top, but none for another app's keys", async (slip, warning) => {
    const { warnings } = await read({
      servers: {},
      approvalMode: "auto",
      env: {},
      proxy: { timeout: 1 },
      ...slip,
    });
    expect(warnings).toEqual([`${join(cwd, "mcp.json")}: ${warning}`]);
  });

  test("with a warning for a field that no editor has", async () => {
    const { warnings } = await read({ servers: { a: { ...entry, autoApprove: [], agrs: [] } } });
    expect(warnings).toEqual([`${join(cwd, "mcp.json")}: servers.a.agrs is not known, and is ignored.`]);
  });
});

test.each([
  ["", ': expected an object with "mcpServers" or "servers"'],
  ['{\r\n "servers": {\r\n  "a": {} "b": {} } }', ":3:11: not valid JSON: comma expected"],
  [
    "{ “servers”: {} }",
    ":1:3: not valid JSON: unexpected text; names and strings need straight double quotes",
  ],
  ['{"servers":{"a":{"command":"C:\\Users"}}}', ":1:28: not valid JSON: write each backslash"],
  ['{"servers":{"a":{},"a":{}}}', ':1:20: "a" is given twice'],
  ["# Pets\nopenapi: 3.1.0", ": this is an OpenAPI document"],
  [{ openapi: "3.1.0", servers: [] }, ": this is an OpenAPI document"],
  [
    { servers: { a: { command: "a", needsAproval: true } } },
    ': servers.a.needsAproval is not known. Write "needsApproval"',
  ],
  [{ servers: [] }, ": servers must be an object of servers by name"],
  [{ servers: { a: "npx" } }, ": servers.a must be an object, such as"],
  [{ servers: { a: {} } }, ': servers.a needs "command", "url" or "openapi"'],
  [{ servers: { a: { command: "x", url: "y" } } }, ': servers.a has both "command" and "url"'],
  [{ servers: { a: { type: "http", command: "x" } } }, ': servers.a.type is "http", which needs "url"'],
  [{ servers: { a: { command: "x", args: "-y" } } }, ": servers.a.args must be an array of strings"],
  [{ servers: { a: { command: "x", args: ["-y", {}] } } }, ": servers.a.args[1] must be a string"],
  [{ servers: { a: { command: "x", env: { KEY: [] } } } }, ": servers.a.env.KEY must be a string"],
  [{ servers: { a: { command: "x", needApproval: true } } }, ": servers.a.needApproval is not known"],
  [{ servers: { a: entry }, needsApproval: true }, ": needsApproval is not known here"],
  [{ servers: { a: entry }, needs_approval: true }, ": needs_approval is not known here"],
  [{ mcp: { servers: { a: entry }, needsApproval: true } }, ": mcp.needsApproval is not known here"],
  [{ mcp: { servers: { a: entry }, codeMode: {} } }, ": mcp.codeMode is not known here"],
  [
    { servers: { a: { ...entry, env: { needsApproval: true } } } },
    ": servers.a.env.needsApproval is one level",
  ],
  [{ servers: { a: entry }, mcpServers: { a: entry } }, ": servers.a has the same name as another server"],
  [{ servers: {}, codeMode: { timeOut: 1 } }, ": codeMode.timeOut is not known"],
  [{ servers: {}, codeMode: { memoryLimit: 0 } }, ": codeMode: memoryLimit must be"],
])("an error names the file and the place: %j", async (content, message) => {
  await expect(read(content)).rejects.toThrow(`mcp.json${message}`);
});

test("bytes in another encoding are refused, and not replaced", async () => {
  const latin1 = Buffer.from('{ "servers": { "a": { "command": "José" } } }', "latin1");
  await expect(read(latin1)).rejects.toThrow("mcp.json: not valid UTF-8 or UTF-16. Save it as UTF-8.");
});

describe("variables", () => {
  const expand = (text, warn = () => {}) =>
    expandEntry({ args: [text] }, { workspace: "/p/app", secrets: new Secrets(), warn }).args[0];

  test.each([
    ["${workspaceFolder}${/}src", "/p/app/src"],
    ["${userHome}", homedir()],
    ["${env:PATH}", process.env.PATH],
    ["${PATH}", process.env.PATH],
    ["${CODEMODE_UNSET:-a $& b}", "a $& b"],
    ["$PATH ${1}", "$PATH ${1}"],
  ])("%s", (text, expected) => {
    expect(expand(text)).toBe(expected);
  });

  test("a value stays text in a command line and in a query", () => {
    const entry = {
      command: 'run ${workspaceFolder}/x "${workspaceFolder}"',
      url: "http://a/?key=${workspaceFolder}",
    };
    const workspace = `/it's "a"+b&c#%2B`;
    const { commandWords, url } = expandEntry(entry, { workspace, secrets: new Secrets(), warn() {} });
    expect(commandWords).toEqual(["run", `${workspace}/x`, workspace]);
    expect(new URL(url).searchParams.get("key")).toBe(`/it's "a"+b&c#+`);
  });

  test("an empty one is no word of a command, unless it is quoted", () => {
    const scope = { workspace: "/", secrets: new Secrets(), warn() {} };
    const command = 'a ${CODEMODE_UNSET:-} b "${CODEMODE_UNSET:-}"';
    expect(expandEntry({ command }, scope).commandWords).toEqual(["a", "b", ""]);
  });

  test("one variable may be a whole command line", () => {
    const scope = { workspace: "/", secrets: new Secrets(), warn() {} };
    expect(expandEntry({ command: "${CODEMODE_UNSET:-npx -y a}" }, scope).commandWords).toEqual([
      "npx",
      "-y",
      "a",
    ]);
  });

  test.each([null, "", "${env:UNSET_HERE}"])(
    "one that the entry's env sets to %j is not left to the server",
    (KEY) => {
      const entry = { command: "x", args: ["${KEY}"], env: { KEY } };
      expect(() => expandEntry(entry, { workspace: "/", secrets: new Secrets(), warn() {} })).toThrow(
        "KEY, which is not set",
      );
    },
  );

  test("one that has no value is named", () => {
    expect(() => expand("${CODEMODE_UNSET}")).toThrow("args[0] uses the environment variable CODEMODE_UNSET");
    expect(() => expand("${input:key}")).toThrow("only an editor can fill in");
    const warnings = [];
    expect(expand("${env:CODEMODE_UNSET}", (line) => warnings.push(line))).toBe("");
    expect(warnings.join()).toContain("CODEMODE_UNSET");
  });

  test("the workspace of an editor's file is the project above it", async () => {
    for (const name of [".vscode/mcp.json", ".cursor/mcp.json", ".mcp.json"]) {
      expect((await readConfig(write(clean, name), () => {})).workspace).toBe(cwd);
    }
  });
});
