import { _, Ajv2020, type ErrorObject, type KeywordDefinition, type ValidateFunction } from "ajv/dist/2020";
import type { SchemaNode } from "../schema/node";
import { regExpOf } from "../schema/pattern";
import { ajvSchemaOf, type Origin } from "./ajv-schema";
import type { Accepts, Test } from "./tests";

interface Compiled {
  readonly validate: ValidateFunction;
  readonly origins: Map<unknown, Origin>;
}

const LENIENT_REG_EXP = Object.assign((source: string) => regExpOf(source) ?? /(?:)/, { code: "regExpOf" });

const MAX_ERRORS = 1000;

/** Stops at enough errors, or a long list would cost one for each item. Those of a trial may yet be taken back. */
const GIVES_UP: KeywordDefinition = {
  keyword: "givesUp",
  code({ gen, it }) {
    if (it.compositeRule) return;
    gen.if(_`errors > ${MAX_ERRORS}`, () =>
      gen.assign(_`${it.validateName}.errors`, _`vErrors`).return(false),
    );
  },
};

const compiled = new WeakMap<SchemaNode, Compiled>();

export function ajvTestFor(node: SchemaNode, accepts: Accepts): Test {
  return compile(node, accepts).validate;
}

export function errorsOf(
  node: SchemaNode,
  value: unknown,
  accepts: Accepts,
): { error: ErrorObject; origin: Origin }[] {
  const { validate, origins } = compile(node, accepts);
  validate(value);
  const errors = validate.errors ?? [];
  // They hold the value, which must not outlive the call.
  validate.errors = null;
  return errors.flatMap((error) => {
    const origin = origins.get(error.parentSchema);
    return origin && !origin.isTrial ? [{ error, origin }] : [];
  });
}

function compile(node: SchemaNode, accepts: Accepts): Compiled {
  return compiled.getOrInsertComputed(node, () => {
    const { schema, origins } = ajvSchemaOf(node, accepts);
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
      keywords: [passesKeyword(), GIVES_UP],
    });
    return { validate: ajv.compile(schema), origins };
  });
}

/** Runs a test of ours. All share one array, as ajv takes quadratic time over many values in its scope. */
function passesKeyword(): KeywordDefinition {
  const tests: Test[] = [];
  return {
    keyword: "passes",
    code(site) {
      const index = tests.push(site.schema) - 1;
      site.fail(_`!${site.gen.scopeValue("obj", { ref: tests })}[${index}](${site.data})`);
    },
  };
}
