import { type SchemaNode, withoutAliases } from "../schema/node";
import { readSchema } from "../schema/read";
import type { ApplyDefaults } from "../types";
import { DecodeFailure, decoderFor } from "./decode";
import { defaultsFor } from "./defaults";
import { withVerdicts } from "./memory";
import type { Outcome, Problem } from "./outcome";
import { undefinedFieldsFor } from "./undefined-fields";
import { testFor } from "./validator";

/** Applies a JSON Schema's defaults, validates, then runs its transforms. The argument is left as it was. */
export function parserFor(schema: object, applyDefaults: ApplyDefaults = "all"): (args: unknown) => Outcome {
  const root = inputNode(readSchema(schema));
  const isValid = testFor(root);
  const withDefaults = defaultsFor(root, applyDefaults);
  const decode = decoderFor(root);
  const { drop, mustDropFirst } = undefinedFieldsFor(root, Boolean(withDefaults ?? decode));

  const problemsOf = (input: unknown): readonly Problem[] => loadExplain().explain(root, input);
  /** A default can add a fault as well as mend one, and the caller answers only for its own. */
  const fewestProblems = (filled: unknown, sent: unknown): readonly Problem[] => {
    const ofFilled = problemsOf(filled);
    const ofSent = ofFilled.length > 1 ? problemsOf(sent) : ofFilled;
    return ofSent.length < ofFilled.length ? ofSent : ofFilled;
  };
  const attempt = (args: unknown, isDropped: boolean): Outcome => {
    let input = withDefaults ? withDefaults(args) : args;
    if (!isValid(input)) {
      // Looked for only now, so that valid input is walked once.
      const defined = isDropped ? args : drop(args);
      if (!Object.is(defined, args)) return attempt(defined, true);
      if (!withDefaults || input === args) return { problems: problemsOf(input) };
      input = withDefaults(args, true);
      if (!isValid(input)) {
        // A rule further out may be what the defaults broke.
        if (!isValid(args)) return { problems: fewestProblems(input, args) };
        input = args;
      }
    }
    return { input: decode ? decode(input) : input };
  };
  const parse = (args: unknown): Outcome => attempt(mustDropFirst ? drop(args) : args, mustDropFirst);

  return (args) => {
    try {
      return withVerdicts(parse, args);
    } catch (error) {
      if (error instanceof DecodeFailure) return { problems: [error.problem] };
      if (!(error instanceof RangeError)) throw error;
      return { problems: [{ path: [], message: "is nested too deeply, or contains itself" }] };
    }
  };
}

/** Parameters that list properties are an object, even where the schema forgot to say so. */
function inputNode(schema: SchemaNode): SchemaNode {
  const node = withoutAliases(schema);
  return node.properties && !node.kinds ? { ...node, kinds: ["object"] } : node;
}

/** It brings ajv, which a valid call seldom needs. */
function loadExplain(): typeof import("./explain") {
  return require("./explain");
}
