import { _, Ajv2020, type ErrorObject, type KeywordDefinition, type ValidateFunction } from "ajv/dist/2020";
import { fullFormats } from "ajv-formats/dist/formats";
import { cached } from "../lazy";
import { regExpOf } from "../schema/keywords";
import { type SchemaNode, withoutAliases } from "../schema/node";
import { type Origin, translate } from "./translate";

interface Compiled {
  readonly validate: ValidateFunction;
  readonly origins: Map<unknown, Origin>;
}

const PASSES: KeywordDefinition = {
  keyword: "passes",
  code: (site) => site.fail(_`!${site.gen.scopeValue("func", { ref: site.schema })}(${site.data})`),
};
const LENIENT_REG_EXP = Object.assign((source: string) => regExpOf(source) ?? /(?:)/, { code: "regExpOf" });

const compiled = new WeakMap<SchemaNode, Compiled>();
let verdicts: Map<SchemaNode, Map<unknown, boolean>> | undefined;

/**
 * Within `work`, each value is checked against each node once. Without that, a recursive union or a value
 * that holds one part many times would take exponential time. Values must not change meanwhile.
 */
export function withVerdicts<Input, Result>(work: (input: Input) => Result, input: Input): Result {
  const outer = verdicts;
  verdicts = undefined;
  try {
    return work(input);
  } finally {
    verdicts = outer;
  }
}

export function accepts(node: SchemaNode, value: unknown): boolean {
  verdicts ??= new Map();
  const known = cached(verdicts, node, () => new Map());
  return cached(known, value, () => {
    // A value that contains itself meets this verdict on the way round.
    known.set(value, false);
    return testFor(node)(value);
  });
}

export function testFor(node: SchemaNode): (value: unknown) => boolean {
  const { validate } = compile(node);
  const { refinements } = node;
  return refinements
    ? (value) => validate(value) && refinements.every(({ check }) => check(value))
    : validate;
}

export function errorsOf(node: SchemaNode, value: unknown): { error: ErrorObject; origin: Origin }[] {
  const { validate, origins } = compile(node);
  validate(value);
  return (validate.errors ?? []).flatMap((error) => {
    const origin = origins.get(error.parentSchema);
    return origin && !origin.isTrial ? [{ error, origin }] : [];
  });
}

function compile(node: SchemaNode): Compiled {
  return cached(compiled, node, () => {
    const { schema, origins, formats } = translate(withoutAliases(node), accepts);
    // An instance never lets go of what it compiled, so each node has its own and they are collected together.
    const ajv = new Ajv2020({
      meta: false,
      validateSchema: false,
      strict: false,
      logger: false,
      allErrors: true,
      verbose: true,
      messages: false,
      ownProperties: true,
      loopEnum: 0,
      code: { optimize: false, regExp: LENIENT_REG_EXP },
      keywords: [PASSES],
      formats: Object.fromEntries(
        [...formats].map((name) => [
          name,
          Object.hasOwn(fullFormats, name) ? Reflect.get(fullFormats, name) : true,
        ]),
      ),
    });
    return { validate: ajv.compile(schema), origins };
  });
}
