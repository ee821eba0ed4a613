import { expect, jest, test } from "bun:test";
import { ProcessTransport } from "../../src/gateway/sources/process-transport";
import { fixture, SLOW, sdks } from "./support";

jest.setTimeout(SLOW);

test("a message that cannot be written fails its own call, and the server lives", async () => {
  const { command, args } = fixture();
  const client = sdks["2.x"].create();
  await client.connect(
    new ProcessTransport({ command: [command, ...args], cwd: import.meta.dir, env: {}, onLog() {} }),
  );
  const write = (value) => client.callTool({ name: "write", arguments: { value } });
  const cycle = [];
  cycle.push(cycle);
  try {
    await expect(write(1n)).rejects.toThrow("BigInt");
    await expect(write(cycle)).rejects.toThrow("cyclic");
    expect((await write(1)).content[0].text).toBe('{"wrote":1}');
  } finally {
    await client.close();
  }
});

test("JSON that is no message is reported once", async () => {
  const lines = [];
  const command = [process.execPath, "-e", "console.log('{}'); console.log('{}')"];
  const transport = new ProcessTransport({
    command,
    cwd: import.meta.dir,
    env: {},
    onLog: (line) => lines.push(line),
  });
  await transport.start();
  await transport.close();
  expect(lines).toEqual([expect.stringContaining("no valid MCP message")]);
});
