import { JSCallback, type Pointer, read, toArrayBuffer } from "bun:ffi";
import { type JscApi, openJscApi } from "./jsc-api";
import { createString, takeString } from "./jsc-strings";
import { errnoAddress } from "./libc";
import { setNativeEnvironment } from "./process";

/** The one function that a context can call. Only numbers and text pass through it. */
export type Outlet = (op: number, id: number, text: string) => string | undefined;

const ENOMEM = 12;

/** The system's JavaScriptCore with one VM. A process can hold only one of these. */
export class JavaScriptCore {
  readonly #api: JscApi;
  readonly #callback: JSCallback;
  readonly #errno = new Int32Array(toArrayBuffer(errnoAddress(), 0, 4));
  #group: Pointer;
  #allocationFailed = false;

  constructor(path: string, settings: Record<string, string | number>, outlet: Outlet) {
    setNativeEnvironment(settings);
    const api = openJscApi(path);
    this.#api = api;
    this.#group = api.JSContextGroupCreate() as Pointer;
    this.#callback = new JSCallback(
      (context: Pointer, _callee: Pointer, _this: Pointer, _count: number, args: Pointer): bigint => {
        this.#allocationFailed ||= this.#errno[0] === ENOMEM;
        const text = api.JSValueToStringCopy(context, read.u64(args, 16), null) as Pointer;
        const answer = outlet(
          api.JSValueToNumber(context, read.u64(args, 0), null),
          api.JSValueToNumber(context, read.u64(args, 8), null),
          takeString(api, text),
        );
        // A callback's NULL is read as `undefined`.
        return answer === undefined ? 0n : makeString(api, context, answer);
      },
      { args: ["ptr", "ptr", "ptr", "u32", "ptr", "ptr"], returns: "u64" },
    );
  }

  /** Whether the system refused memory since the last context was made. */
  get allocationFailed(): boolean {
    return this.#allocationFailed;
  }

  /** `boot` evaluates to a function that takes the outlet and returns the context's entry point. */
  createContext(boot: string): JscContext {
    this.#errno[0] = 0;
    this.#allocationFailed = false;
    return new JscContext(this.#api, this.#group, boot, this.#callback.ptr as Pointer);
  }

  /** Contexts must be disposed first. */
  replaceVm(): void {
    this.#api.JSContextGroupRelease(this.#group);
    this.#group = this.#api.JSContextGroupCreate() as Pointer;
  }
}

function makeString(api: JscApi, context: Pointer, text: string): bigint {
  const string = createString(api, text);
  const value = api.JSValueMakeString(context, string);
  api.JSStringRelease(string);
  return value;
}

const callArguments = new BigUint64Array(3);
const exception = new BigUint64Array(1);

/** The engine drains its microtasks as each outermost call returns. */
export class JscContext {
  readonly #api: JscApi;
  readonly #entry: bigint;
  #pointer: Pointer | undefined;
  #refused = "";

  constructor(api: JscApi, group: Pointer, boot: string, callback: Pointer) {
    this.#api = api;
    const context = api.JSGlobalContextCreateInGroup(group, null) as Pointer;
    this.#pointer = context;
    const start = this.#evaluate(boot, "runtime");
    if (start === 0n) throw new Error("The guest's runtime does not compile on this JavaScriptCore");
    // The collector cannot see values that only Bun holds.
    api.JSValueProtect(context, start);
    callArguments[0] = api.JSObjectMakeFunctionWithCallback(context, null, callback);
    this.#entry = api.JSObjectCallAsFunction(context, start, null, 1, callArguments, null);
    if (this.#entry === 0n) throw new Error("The guest's runtime needs a newer JavaScriptCore");
    api.JSValueProtect(context, this.#entry);
    api.JSValueUnprotect(context, start);
    api.JSGlobalContextSetUnhandledRejectionCallback(context, this.#entry, null);
  }

  /** Calls the entry point. False if it threw. */
  send(op: number, id: number, text: string): boolean {
    return this.#enter(op, id, () => makeString(this.#api, this.#alive(), text));
  }

  /** Calls the entry point with a function. False if `source` is not exactly one function expression. */
  sendFunction(op: number, id: number, source: string, file: string): boolean {
    const api = this.#api;
    return this.#enter(op, id, () => {
      this.#refused = source;
      const compiled = this.#evaluate(`(${source})`, file);
      const text = compiled === 0n ? null : api.JSValueToStringCopy(this.#alive(), compiled, null);
      if (text === null) return 0n;
      const whole = api.JSStringGetLength(text) === source.length;
      api.JSStringRelease(text);
      return whole ? compiled : 0n;
    });
  }

  /** Why `sendFunction` last gave false. */
  get syntaxError(): { name: string; message: string; line?: number } {
    exception[0] = 0n;
    this.#evaluate(`if(0)(${this.#refused})`, "");
    const [error = 0n] = exception;
    if (error === 0n) return { name: "SyntaxError", message: "Unexpected '}'" };
    const api = this.#api;
    const context = this.#alive();
    api.JSValueProtect(context, error);
    const [message = "", line] = ["message", "line"].map((key) => {
      const name = createString(api, key);
      const value = api.JSObjectGetProperty(context, error, name, null);
      api.JSStringRelease(name);
      return takeString(api, api.JSValueToStringCopy(context, value, null) as Pointer);
    });
    api.JSValueUnprotect(context, error);
    return { name: "SyntaxError", message, line: Number(line) || undefined };
  }

  [Symbol.dispose](): void {
    const context = this.#alive();
    this.#api.JSValueUnprotect(context, this.#entry);
    this.#api.JSGlobalContextRelease(context);
    this.#pointer = undefined;
  }

  #enter(op: number, id: number, makePayload: () => bigint): boolean {
    const api = this.#api;
    const context = this.#alive();
    callArguments[0] = api.JSValueMakeNumber(context, op);
    callArguments[1] = api.JSValueMakeNumber(context, id);
    const payload = makePayload();
    if (payload === 0n) return false;
    callArguments[2] = payload;
    api.JSValueProtect(context, payload);
    const result = api.JSObjectCallAsFunction(context, this.#entry, null, 3, callArguments, null);
    api.JSValueUnprotect(context, payload);
    return result !== 0n;
  }

  #evaluate(source: string, file: string): bigint {
    const api = this.#api;
    const script = createString(api, source);
    const url = createString(api, file);
    const value = api.JSEvaluateScript(this.#alive(), script, null, url, 1, exception);
    api.JSStringRelease(script);
    api.JSStringRelease(url);
    return value;
  }

  #alive(): Pointer {
    if (this.#pointer === undefined) throw new Error("This context was disposed");
    return this.#pointer;
  }
}
