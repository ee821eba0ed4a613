import { describe, expect, jest, test } from "bun:test";
import { join } from "node:path";
import { codeModeTool } from "../../src";
import { MAX_ROUNDS } from "../../src/gateway/serve/asking-runs";
import { describeCall } from "../../src/gateway/serve/elicitation";
import { MAX_SESSIONS } from "../../src/gateway/serve/elicitation-sessions";
import { OpenQuestions } from "../../src/gateway/serve/open-questions";
import { serveHttp } from "../../src/mcp";
import { plain } from "../support/sandbox";
import { command, fixture, resources, runOver, SLOW, sdks } from "./support";

jest.setTimeout(SLOW);
const { connect, folder, use } = resources();
const accept = () => ({ action: "accept", content: {} });
const modern = sdks["2.x on revision 2026-07-28"];

function served(options = {}) {
  const ran = [];
  const record = (value) => ran.push(value) && value;
  const tools = { read: plain(record), pay: plain(record, { needsApproval: true }) };
  const tool = use(codeModeTool({ tools, timeout: SLOW, ...options }));
  return { ran, url: use(serveHttp(tool, { port: 0, askClient: true })).url };
}

describe.each(Object.entries(sdks))("approvals with SDK %s", (_, sdk) => {
  test("each call is asked about, runs once if accepted, and is an Error if not", async () => {
    const { ran, url } = served();
    const asked = [];
    const onElicit = ({ message }) => {
      const [, action] = /'(\w+)'/.exec(message);
      asked.push(action);
      return action === "accept" ? accept() : { action };
    };
    const code = `
      await read("first");
      const together = await Promise.allSettled([pay("accept"), pay("decline"), pay("cancel")]);
      return [...together.map(({ value, reason }) => value ?? reason.name), await pay("accept")]`;
    const { result } = await runOver(await connect(sdk, url, { onElicit }), code);
    expect(result).toEqual(["accept", "ApprovalError", "ApprovalError", "accept"]);
    expect(asked.toSorted()).toEqual(["accept", "accept", "cancel", "decline"]);
    expect(ran).toEqual(["first", "accept", "accept"]);
  });

  test("a client that cannot ask is refused, though another one can", async () => {
    const { ran, url } = served();
    await connect(sdk, url, { onElicit: accept });
    const { error } = await runOver(await connect(sdk, url), "await read(1); return pay(2)");
    expect(error.message).toContain("does not support elicitation");
    expect(ran).toEqual([1]);
  });

  test("an acceptance that comes too late runs nothing", async () => {
    const { promise: ended, resolve } = Promise.withResolvers();
    const onEvent = ({ type }) => type === "run-end" && resolve();
    const { ran, url } = served({ onEvent, limits: { maxApprovalWaitMs: 50 } });
    const client = await connect(sdk, url, { onElicit: () => ended.then(accept) });
    expect((await runOver(client, "return pay(1)")).error.message).toContain("no answer came");
    expect(ran).toEqual([]);
  });

  test("the command asks over stdio", async () => {
    const config = join(folder(), "mcp.json");
    await Bun.write(
      config,
      JSON.stringify({ mcpServers: { s: { ...fixture(), needsApproval: "destructive" } } }),
    );
    const onElicit = ({ message }) => (message.includes("'yes'") ? accept() : { action: "decline" });
    const code = `
      await Promise.allSettled([s.write({ value: "yes" }), s.write({ value: "no" })]);
      return (await s.counts()).written`;
    const client = await connect(sdk, command("serve", config), { onElicit });
    expect((await runOver(client, code)).result).toEqual(["yes"]);
  });
});

describe("on revision 2026-07-28", () => {
  test("a run is refused more rounds of questions than the client takes, and keeps its result", async () => {
    const { ran, url } = served();
    const client = await connect(modern, url, { onElicit: accept });
    const paying = (count) =>
      runOver(client, `for (let n = 0; n < ${count}; n++) await pay(n); return "all"`);
    expect((await paying(MAX_ROUNDS)).result).toBe("all");
    expect((await paying(MAX_ROUNDS + 1)).error.message).toContain("in a new run");
    expect(ran).toHaveLength(2 * MAX_ROUNDS);
  });

  test("more calls than that are asked about in one round if they are made together", async () => {
    const client = await connect(modern, served().url, { onElicit: accept });
    const code = "return (await Promise.all(Array.from({ length: 40 }, (_, n) => pay(n)))).length";
    expect((await runOver(client, code)).result).toBe(40);
  });

  test("an answer is good once, and only for its own run", async () => {
    const { ran, url } = served();
    const client = await connect(modern, url, { onElicit: accept });
    const call = (code, fields?) =>
      client.callTool({ name: "run_code", arguments: { code }, ...fields }, { allowInputRequired: true });
    const inputResponses = { "approval-0": accept() };
    const { requestState } = await call("return pay(1)", { inputResponses });
    expect(ran).toEqual([]);
    await expect(call("return pay(2)", { requestState, inputResponses })).rejects.toThrow("No run waits");
    await call("return pay(1)", { requestState, inputResponses });
    await expect(call("return pay(1)", { requestState, inputResponses })).rejects.toThrow("No run waits");
    expect(ran).toEqual([1]);
  });
});

test("one unanswered run gives way, and only once such runs hold every isolate that another needs", async () => {
  const tool = use(codeModeTool({ tools: { pay: plain(() => 1, { needsApproval: true }) }, poolSize: 2 }));
  const questions = new OpenQuestions(10);
  const failures = [];
  const abandon = async () => {
    const asked = Promise.withResolvers();
    const approve = questions.givingWay(tool, () => new Promise(() => asked.resolve()));
    tool.run("return pay()", { approve }).then(({ error }) => failures.push(error.message));
    await asked.promise;
  };
  await abandon();
  await abandon();
  await Bun.sleep(50);
  expect(failures).toEqual([]);
  expect((await tool.run("return 2")).result).toBe(2);
  expect(failures).toEqual([expect.stringContaining("another run needed its sandbox")]);
});

test("a run that gave way does not ask again while another waits", async () => {
  const tool = use(codeModeTool({ tools: { pay: plain(() => 1, { needsApproval: true }) }, poolSize: 1 }));
  const asked = Promise.withResolvers();
  let questions = 0;
  const approve = new OpenQuestions(10).givingWay(tool, () => new Promise(() => asked.resolve(questions++)));
  const abandoned = tool.run("for (let i = 0; i < 3; i++) await pay().catch(() => {}); return 1", {
    approve,
  });
  await asked.promise;
  expect((await tool.run("return 2")).result).toBe(2);
  expect([(await abandoned).result, questions]).toEqual([1, 1]);
});

test("past the most sessions, the least recently used one ends", async () => {
  const { url } = served();
  const accepts = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  async function post(method, params, headers = {}) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const response = await fetch(url, { method: "POST", body, headers: { ...accepts, ...headers } });
    await response.text();
    return response;
  }
  const hello = {
    protocolVersion: "2025-06-18",
    capabilities: { elicitation: {} },
    clientInfo: { name: "test", version: "1" },
  };
  const open = async () => (await post("initialize", hello)).headers.get("mcp-session-id");
  const ping = async (id) => (await post("ping", {}, { "mcp-session-id": id })).status;

  const ids = [];
  while (ids.length < MAX_SESSIONS) ids.push(await open());
  expect(await ping(ids[0])).toBe(200);
  await open();
  expect([await ping(ids[0]), await ping(ids[1]), await ping(ids[2])]).toEqual([200, 404, 200]);
});

test("a question shows the whole input, with hidden characters spelt out", () => {
  const input = {
    path: "a\u202etxt.exe\u001b[2K",
    list: [...Array(200).keys()],
    text: `${"x".repeat(20_000)}end`,
  };
  const question = describeCall({ tool: "files.write", input });
  for (const part of ["files.write", "a\\u{202e}txt.exe\\x1B", "199", "xend"])
    expect(question).toContain(part);
});
