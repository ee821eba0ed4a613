import { describe, expect, test } from "bun:test";
import { Type } from "@sinclair/typebox";
import * as fc from "fast-check";
import { codeModeTool, defineTool } from "../src";
import { plain } from "./support/sandbox";

const promptOf = (options) => codeModeTool(options).description;

/** Splits Markdown as CommonMark does: a fence ends at a line of as many backticks, or more. */
function parse(markdown) {
  const blocks = [];
  let prose = "";
  let open;
  for (const line of markdown.split(/\r\n?|\n/)) {
    const [, fence, language] = /^ {0,3}(`{3,})([^`]*)$/.exec(line) ?? [];
    if (open && fence?.length >= open.fence.length && !language.trim()) open = undefined;
    else if (open) open.code += `${line}\n`;
    else if (fence) {
      open = { fence, language, code: "" };
      blocks.push(open);
    } else prose += `${line}\n`;
  }
  expect(open).toBeUndefined();
  return { prose: prose.trim(), blocks };
}

/** Declarations and comments compile to nothing, so anything left has broken out of one. */
const compiled = (code) =>
  new Bun.Transpiler({ loader: "ts", deadCodeElimination: false }).transformSync(code).trim();

const shop = () => ({
  types: "interface Product { id: string; price: number }",
  tools: {
    get_product: plain(() => null, {
      description: "Fetch one product by id.",
      tsSignature: "(id: string) => Promise<Product | null>",
    }),
    cart: {
      "add-item": defineTool({
        description: "Add to the cart.",
        parameters: Type.Object({ id: Type.String() }),
        returns: Type.Number(),
        handler: () => 1,
      }),
    },
  },
});

describe("layout", () => {
  test("a short instruction, then one ts block", () => {
    const prompt = promptOf(shop());
    const { prose, blocks } = parse(prompt);
    expect(prose.length).toBeLessThan(500);
    expect(prompt).toStartWith(prose);
    expect(blocks.map(({ language }) => language)).toEqual(["ts"]);
    expect(compiled(blocks[0].code)).toBe("");
  });

  test("the block has the types, then each description above its declaration", () => {
    const [{ code }] = parse(promptOf(shop())).blocks;
    expect(code).toStartWith(shop().types);
    expect(code).toMatch(
      /Fetch one product by id\..*\ndeclare const get_product: \(id: string\) => Promise<Product \| null>/,
    );
    expect(code).toMatch(
      /declare const cart: \{\n.*Add to the cart\..*\n add_item\(input: \{ id: string \}\): Promise<number>/,
    );
  });

  test("an example is in a js block", () => {
    const { blocks } = parse(promptOf({ ...shop(), deferredThreshold: 0 }));
    expect(blocks.map(({ language }) => language)).toEqual(["js", "ts"]);
    expect(compiled(blocks[1].code)).toBe("");
  });

  test("description replaces it all", () => {
    expect(promptOf({ ...shop(), description: "Mine." })).toBe("Mine.");
  });
});

describe("the instruction", () => {
  const proseOf = (options) => parse(promptOf({ ...shop(), ...options })).prose;

  test.each(["body of an async function", "Promise.all", "returned value", "log(", "No network", "throw"])(
    "says %j",
    (words) => expect(proseOf()).toContain(words),
  );

  test("gives the run's time", () => {
    expect(proseOf()).toContain(" 5 s");
    expect(proseOf({ timeout: 1500 })).toContain(" 1.5 s");
  });

  test("mentions state only with sessions", () => {
    expect(proseOf()).not.toContain("state");
    expect(proseOf({ sessions: true })).toContain("`state`");
  });

  test("warns of unknown results only where there are some", () => {
    expect(proseOf()).not.toContain("unknown");
    expect(proseOf({ tools: { untyped: plain(() => 1) } })).toContain("unknown");
  });
});

describe("the same options give the same bytes", () => {
  test("in another process, on either backend", () => {
    const options = `{ deferredThreshold: 2, coreToolNames: ["b"], tools: { a: tool(), b: tool(), c: { d: tool() } } }`;
    const promptOn = (backend) => {
      const program = `
        const { codeModeTool, defineTool } = await import(${JSON.stringify(Bun.resolveSync("../src", import.meta.dir))});
        const tool = () => defineTool({ description: "D", parameters: { properties: { x: { type: "string" } } }, handler() {} });
        console.write(codeModeTool({ ...${options}, backend: "${backend}" }).description);`;
      return Bun.spawnSync([process.execPath, "-e", program]).stdout.toString();
    };
    const prompt = promptOn("ffi");
    expect(prompt).toContain("declare function b(");
    expect(promptOn("worker")).toBe(prompt);
  });

  test("whether or not a search came before the first read", async () => {
    const tree = (leaf, deferred) =>
      defineTool({
        description: "Takes a tree.",
        parameters: {
          properties: { root: { $ref: "#/$defs/Node" } },
          $defs: { Node: { properties: { [leaf]: { type: "string" }, next: { $ref: "#/$defs/Node" } } } },
        },
        handler() {},
        deferred,
      });
    const options = { deferredThreshold: 0, tools: { hidden: tree("a", true), shown: tree("b", false) } };
    await using searched = codeModeTool(options);
    expect((await searched.run('return await tool_search("hidden")')).result.tools[0].name).toBe("hidden");
    expect(searched.description).toBe(promptOf(options));
  });
});

describe("users' text stays inside the block", () => {
  const piece = fc.constantFrom(
    ...[
      "```",
      "````",
      "```js",
      "`",
      "*/",
      "/*",
      "//",
      "\n",
      "\r",
      "\r\n",
      "\u2028",
      "\u2029",
      '"',
      "\\",
      "}",
      " ",
    ],
    "escaped();",
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));

  test("descriptions, names and enum values", () => {
    const holds = fc.property(text, text, fc.boolean(), (description, name, deferred) => {
      const parameters = { properties: { [name]: { description, enum: [description] } } };
      const tools = {
        plain: plain(() => 1, { description, deferred }),
        [`n${name}`]: { [`t${name}`]: defineTool({ description, parameters, handler() {}, deferred }) },
      };
      const { prose, blocks } = parse(promptOf({ tools, deferredThreshold: 0 }));
      expect(blocks.map(({ language }) => language)).toEqual(deferred ? ["js", "ts"] : ["ts"]);
      expect(prose).not.toContain("escaped");
      expect(compiled(blocks.at(-1).code)).toBe("");
    });
    fc.assert(holds, { seed: 4, numRuns: 300 });
  });

  test("types, which are kept as they are", () => {
    const holds = fc.property(text, (middle) => {
      const types = `/**\n${middle}\n*/ type Id = string`;
      const prompt = promptOf({ ...shop(), types });
      const { prose, blocks } = parse(prompt);
      expect(prompt).toContain(types);
      expect(prose).toBe(parse(promptOf(shop())).prose);
      expect(blocks).toMatchObject([{ language: "ts", code: expect.stringContaining("get_product") }]);
    });
    fc.assert(holds, { seed: 5, numRuns: 300 });
  });
});
