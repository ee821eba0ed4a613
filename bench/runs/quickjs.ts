import { getQuickJS } from "quickjs-emscripten";
import type { Sandbox, Tools } from "./workloads.ts";

/** On the caller's thread: one runtime with a memory limit and a deadline, and a context for each run. */
export default async function open(tools: Tools): Promise<Sandbox> {
  let deadline = 0;
  const runtime = (await getQuickJS()).newRuntime();
  runtime.setMemoryLimit(64 * 2 ** 20);
  runtime.setInterruptHandler(() => Date.now() > deadline);
  const prelude = Object.keys(tools)
    .map((name) => `const ${name} = (input) => call("${name}", JSON.stringify(input)).then(JSON.parse);`)
    .join("");

  return async (code) => {
    deadline = Date.now() + 5000;
    using context = runtime.newContext();
    using call = context.newFunction("call", (name, input) => {
      const answer = context.newPromise();
      tools[context.getString(name)]?.(JSON.parse(context.getString(input)) as never).then((value) => {
        context.newString(JSON.stringify(value)).consume(answer.resolve);
        runtime.executePendingJobs();
      });
      return answer.handle;
    });
    context.setProp(context.global, "call", call);
    using promise = context.unwrapResult(
      context.evalCode(`${prelude}(async () => {${code}})().then(JSON.stringify)`),
    );
    const settled = context.resolvePromise(promise);
    runtime.executePendingJobs();
    using text = context.unwrapResult(await settled);
    return JSON.parse(context.getString(text));
  };
}
