import { expect, test } from "bun:test";
import { Secrets } from "../../src/sources/secrets";

function hide(entry, text) {
  const secrets = new Secrets();
  secrets.addEntry(entry);
  return secrets.hide(text);
}

test.each([
  ["--private-key=first\nsecond\nthird", "third"],
  ["PRIVATE_KEY=-----BEGIN KEY-----\nMIIEvQ\n-----END KEY-----", "MIIEvQ"],
  ['--password="abc', '"abc'],
  ["host=db password=swordfish", "swordfish"],
  ['{"auth":"a1b2c3"}', "a1b2c3"],
  [`--header=Authorization: Basic ${btoa("jo:hunter2")}`, "hunter2"],
  [`{"Authorization":"Basic ${btoa("jo:hunter2")}"}`, "hunter2"],
  ["MYSQL_PASS=swordfish", "swordfish"],
  ["--db-pw=hunter2", "hunter2"],
  ["https://ghp_0123456789abcdefghij:x@git.example", "ghp_0123456789abcdefghij"],
  ["cd . && node a.js --api-key hunter2; exit", "hunter2"],
  ["--token 'hunter2'", "hunter2"],
  [JSON.stringify('{"apiKey":"hunter2"}'), "hunter2"],
  ["https://h.example/bot123456789:AAHdqTcvCH1vGWJxfSeof/x", "bot123456789:AAHdqTcvCH1vGWJxfSeof"],
  [
    "https://h.example/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.dBjf/sse",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.dBjf",
  ],
  ["https://h.example/k3Jd%2B9sLq%2FZx81aBcDeFgH0192%3D/sse", "k3Jd+9sLq/Zx81aBcDeFgH0192="],
  ["postgresql://app:p/ssW0rd1@db/x", "p/ssW0rd1"],
  ["app:hunter22@tcp(db:3306)/x", "hunter22"],
  ['{"name":"a","dsn":"app:hunter22@tcp(db:3306)/x"}', "hunter22"],
  ["postgresql://app:p/ssW0rd1@db/x?user=a@b", "p/ssW0rd1"],
  ['bash -lc "(node a.js --api-key \\\n hunter2)"', "hunter2"],
  [`run --password "it's-secret"`, "it's-secret"],
  ["app:Xy7kq2Lm:z@tcp(db:3306)/x", "Xy7kq2Lm:z"],
  ["postgresql://app:7/kQ9zLmXw2@db/x", "7/kQ9zLmXw2"],
  ["postgresql://app:p/ss@W0rd1xyz@db/x", "p/ss@W0rd1xyz"],
  ["run --password ab\\$cdEf12", "ab$cdEf12"],
  ["run --password ab\\$cdEf12", "ab\\$cdEf12"],
  [`bash -lc "run --password 'ab\\cdEf12'"`, "ab\\cdEf12"],
  ["run --password two\\ words1", "two words1"],
  ["https://h.example/mcp/sk.3f2a9c1d4e5b6a7f8091a2b3/sse", "sk.3f2a9c1d4e5b6a7f8091a2b3"],
  ["https://h.example/3f2a9c1d-4e5b-6a7f-8091:fx/sse", "3f2a9c1d-4e5b-6a7f-8091:fx"],
])("the credential in %j is hidden", (arg, secret) => {
  expect(hide({ args: [arg] }, `bad ${secret}`)).toBe("bad [hidden]");
});

test.each([
  { headers: { Cookie: "sid=abcdef123; consent=true; theme=dark; lang=en-US" } },
  { args: ['{"auth":true,"useToken":true,"keyspace":"users"}'] },
  { args: ["postgres://reporting_user:hunter22@db/x"] },
  { args: ["serve --auth=none --max-tokens=4096"] },
  { args: ["--max-tokens", "4096", "--bypass", "none"], headers: { "X-Auth-Enabled": true } },
])("ordinary words in %j stay", (entry) => {
  const text = "true, dark en-US users reporting_user none 4096";
  expect(hide(entry, text)).toBe(text);
});

test.each([
  "postgres://localhost:5432/mydb?user=me@c.io",
  "serve --no-auth /home/me/projects",
  "https://h.example/twilio_conversations_v1.json",
  "https://h.example/CustomerApiV2.openapi.json",
])("%j holds no credential", (arg) => {
  expect(hide({ args: [arg] }, arg)).toBe(arg);
});

test.each(["sk-live-123:", "jo:sk-live-123"])(
  "the credential inside a Basic header of %j is hidden",
  (login) => {
    expect(hide({ headers: { Authorization: `Basic ${btoa(login)}` } }, "bad sk-live-123")).toBe(
      "bad [hidden]",
    );
  },
);

test("a long value under any name is hidden, unless it is a plain name or a version", () => {
  const headers = { a: "k3Jd-9sLq-Zx81", b: "secret-squirrel", c: "ap-southeast-1", d: "2024-11-20.acacia" };
  expect(hide({ headers }, Object.values(headers).join())).toBe(
    "[hidden],[hidden],ap-southeast-1,2024-11-20.acacia",
  );
});

test("an argument that looks like a key is hidden under any name, and a long name stays", () => {
  const args = ["k3Jd9sLqZx81abcdEFGH0192", "--dsn=Zx81k3Jd9sLqabcd7766", "mcp-server-elasticsearch-v2"];
  expect(hide({ args }, args.join())).toBe("[hidden],--dsn=[hidden],mcp-server-elasticsearch-v2");
});

test("the start of a credential is hidden where a text was cut", () => {
  expect(hide({ args: ["--key=sk-live-123"] }, "bad sk-liv…")).toBe("bad [hidden]…");
});

test("long values are read in linear time", () => {
  const rows = Array.from({ length: 5000 }, (_, n) => ({ key: `key${n}`, value: "v" }));
  const start = performance.now();
  hide({ args: ["ab".repeat(200_000), "a=b,".repeat(100_000), JSON.stringify(rows)] }, "a line");
  expect(performance.now() - start).toBeLessThan(2000);
});

test("a short word is hidden only as a whole, and a longer one anywhere", () => {
  const args = ["--password=test", "--token=swordfish"];
  expect(hide({ args }, "-ptest \x1b[33mtest\x1b[39m")).toBe("-p[hidden] \x1b[33m[hidden]\x1b[39m");
  expect(hide({ args }, "latest test test_mode swordfish_1")).toBe("latest [hidden] test_mode [hidden]_1");
});

test("a base64 key that starts with a slash is not taken for a path", () => {
  const headers = { a: "/k3Jd9sLqZx81ab+dEF/H0192wq8=", b: "/Users/jo1990/Documents/ObsidianVault2" };
  expect(hide({ headers }, Object.values(headers).join())).toBe(`[hidden],${headers.b}`);
});

test.each([
  "k3jd9slqzx81abcdefgh0192wq8=",
  "k3Jd9sLq/Zx81abcdEFGH01+2wq8==",
  "v2.DMF1ucDxtqgxw5niaXcmYQ.PiPoFgA5WUoziU9lZOGxNIu9egCI1CxKy3PurtWcAJ0",
])("the bare argument %s is hidden, and a path beside it stays", (key) => {
  const path = "/Users/alexander1990/myServer/index.js";
  expect(hide({ args: [path, key] }, `${path} ${key}`)).toBe(`${path} [hidden]`);
});

test("digits are hidden as a number or in text, and another number that holds them stays", () => {
  const secrets = new Secrets();
  secrets.addEntry({ args: ["--password=123456"] });
  expect(secrets.hideInData({ reset: 1771234567, pin: 123456, note: "not 123456" })).toEqual({
    reset: 1771234567,
    pin: "[hidden]",
    note: "not [hidden]",
  });
});

test("paths and names in camel case stay", () => {
  const args = ["/Users/me/GitHub/MyWebApp", "getPullRequestComments", "TheBloke/TinyLlama-1.1B-Chat"];
  expect(hide({ args }, args.join())).toBe(args.join());
});
