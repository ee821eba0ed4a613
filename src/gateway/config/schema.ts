import { type Static, Type } from "@sinclair/typebox";
import { MAX_TIMER_MS } from "../../wire/messages";

// A `description` says what a field must be, in the words of an error message.
const Text = Type.String({ minLength: 1, description: "a string that is not empty" });
const Flag = Type.Boolean({ description: "true or false" });
const Names = Type.Array(Type.String({ description: "a string" }), { description: "an array of strings" });
const Scalar = Type.Union([Type.String(), Type.Boolean()], { description: "a string" });
const Milliseconds = Type.Integer({
  minimum: 1,
  maximum: MAX_TIMER_MS,
  description: "a number of milliseconds",
});
const byName = { description: "an object of strings by name" };

export const Entry = Type.Partial(
  Type.Object(
    {
      type: Text,
      command: Text,
      args: Type.Array(Scalar, { description: "an array of strings" }),
      env: Type.Record(Type.String(), Type.Union([Scalar, Type.Null()], { description: "a string" }), byName),
      envFile: Text,
      cwd: Text,
      url: Text,
      headers: Type.Record(Type.String(), Scalar, byName),
      openapi: Text,
      baseUrl: Text,
      disabled: Flag,
      enabled: Flag,
      disabledTools: Names,
      parallelWrites: Flag,
      needsApproval: Type.Union([Flag, Type.Literal("destructive"), Names], {
        description: 'true, false, "destructive" or an array of tool names',
      }),
      startupTimeout: Milliseconds,
    },
    { description: 'an object, such as { "command": "npx", "args": ["-y", "some-server"] }' },
  ),
);
export type Entry = Static<typeof Entry>;

/** The types that can be served. An entry of another type fails alone, when it is started. */
export const FIELD_FOR_TYPE = new Map([
  ["stdio", "command"],
  ["http", "url"],
  ["sse", "url"],
  ["openapi", "openapi"],
]);

/** What editors keep in an entry for their own use. */
export const EDITOR_FIELDS = new Set(
  "alwaysAllow autoApprove description dev gallery name source timeout transportType trust version".split(
    " ",
  ),
);

const Count = Type.Number({ description: "a number" });

/** Ranges are checked where the options are used. */
export const Settings = Type.Partial(
  Type.Object(
    {
      timeout: Count,
      memoryLimit: Count,
      backend: Type.Union([Type.Literal("auto"), Type.Literal("ffi"), Type.Literal("worker")], {
        description: '"auto", "ffi" or "worker"',
      }),
      poolSize: Count,
      recycleAfter: Count,
      limits: Type.Record(Type.String(), Count, { description: "an object of numbers by name" }),
      deferredThreshold: Type.Integer({ minimum: 0, description: "a whole number" }),
      coreToolNames: Names,
      toolWhitelist: Names,
      startupTimeout: Milliseconds,
    },
    { description: "an object" },
  ),
  { additionalProperties: false },
);
export type Settings = Static<typeof Settings>;
