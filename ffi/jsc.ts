import { JSCallback, type Pointer, read } from "bun:ffi";
import { type JscApi, openJscApi } from "./jsc-api";
import { createString, takeString } from "./jsc-strings";
import { setNativeEnvironment } from "./process";

/** The one function that a context can call. Only 32-bit integers and text pass through it. */
export type Outlet = (op: number, id: number, text: string) => string | undefined;

interface Vm {
  group: Pointer;
  /** A context in which no code runs. */
  keeper: Pointer;
  /** A function of the keeper's. */
  placeholder: bigint;
  boot: Pointer;
}

/** The engine boxes a 32-bit integer as this word and the integer. Doing that here spares calls that take its lock. */
const INTEGER_TAG = 0xfffe0000;

/** The system's JavaScriptCore with one VM. A process can hold only one of these. */
export class JavaScriptCore {
  readonly #api: JscApi;
  readonly #boot: string;
  readonly #callback: JSCallback;
  #vm: Vm;

  /** `boot` gives the source of a function that takes the outlet and returns a context's entry point. */
  constructor(path: string, settings: Record<string, string | number>, boot: () => string, outlet: Outlet) {
    setNativeEnvironment(settings);
    const api = openJscApi(path);
    this.#api = api;
    this.#callback = new JSCallback(
      (context: Pointer, _callee: Pointer, _this: Pointer, _count: number, args: Pointer): bigint => {
        const text = api.JSValueToStringCopy(context, read.u64(args, 16), null) as Pointer;
        const answer = outlet(read.i32(args, 0), read.i32(args, 8), takeString(api, text));
        // A callback's NULL is read as `undefined`.
        return answer === undefined ? 0n : makeString(api, context, answer);
      },
      { args: ["ptr", "ptr", "ptr", "u32", "ptr", "ptr"], returns: "u64" },
    );
    this.#boot = boot();
    this.#vm = this.#createVm();
  }

  createContext(): JscContext {
    return new JscContext(this.#api, this.#vm, this.#callback.ptr as Pointer);
  }

  /** `JSGarbageCollect` would only set a timer, and none fires here. */
  collect(): void {
    this.#api.JSSynchronousGarbageCollectForDebugging(this.#vm.keeper);
  }

  /** Contexts must be disposed first. */
  replaceVm(): void {
    this.#api.JSScriptRelease(this.#vm.boot);
    this.#api.JSGlobalContextRelease(this.#vm.keeper);
    this.#api.JSContextGroupRelease(this.#vm.group);
    this.#vm = this.#createVm();
  }

  #createVm(): Vm {
    const api = this.#api;
    const group = api.JSContextGroupCreate() as Pointer;
    const keeper = api.JSGlobalContextCreateInGroup(group, null) as Pointer;
    if (api.JSValueMakeNumber(keeper, 7) !== (BigInt(INTEGER_TAG) << 32n) + 7n)
      throw new Error("This JavaScriptCore boxes integers in an unknown way");
    const placeholder = api.JSObjectMakeFunctionWithCallback(keeper, null, this.#callback.ptr);
    api.JSValueProtect(keeper, placeholder);
    const [url, source] = [createString(api, "runtime"), createString(api, this.#boot)];
    const boot = api.JSScriptCreateFromString(group, url, 1, source, null, null) as Pointer | null;
    api.JSStringRelease(url);
    api.JSStringRelease(source);
    if (boot === null) throw new Error("The guest's runtime does not compile on this JavaScriptCore");
    return { group, keeper, placeholder, boot };
  }
}

function makeString(api: JscApi, context: Pointer, text: string): bigint {
  const string = createString(api, text);
  const value = api.JSValueMakeString(context, string);
  api.JSStringRelease(string);
  return value;
}

const callArguments = new BigUint64Array(3);
const callWords = new Uint32Array(callArguments.buffer);
const exception = new BigUint64Array(1);

/** The engine drains its microtasks as its lock is released. */
export class JscContext {
  readonly #api: JscApi;
  readonly #entry: bigint;
  readonly #placeholder: bigint;
  #pointer: Pointer | undefined;
  #refused = "";

  constructor(api: JscApi, { group, placeholder, boot }: Vm, callback: Pointer) {
    this.#api = api;
    this.#placeholder = placeholder;
    const context = api.JSGlobalContextCreateInGroup(group, null) as Pointer;
    this.#pointer = context;
    const start = api.JSScriptEvaluate(context, boot, null, null);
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
    const context = this.#lock();
    return this.#enterAndUnlock(op, id, makeString(this.#api, context, text));
  }

  /** Calls the entry point with a function. False if `source` is not exactly one function expression. */
  sendFunction(op: number, source: string, file: string): boolean {
    const context = this.#lock();
    this.#refused = source;
    return this.#enterAndUnlock(op, 0, this.#compile(context, source, file));
  }

  /** Why `sendFunction` last gave false. */
  get syntaxError(): { name: string; message: string; line?: number | undefined } {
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
    // The engine holds this callback strongly, so the context's own would keep the context for ever.
    this.#api.JSGlobalContextSetUnhandledRejectionCallback(context, this.#placeholder, null);
    this.#api.JSValueUnprotect(context, this.#entry);
    this.#api.JSGlobalContextRelease(context);
    this.#pointer = undefined;
  }

  /** Under the lock only an allocation starts a collection, so a value may pass from one call to the next. */
  #lock(): Pointer {
    const context = this.#alive();
    this.#api.JSLock(context);
    return context;
  }

  #enterAndUnlock(op: number, id: number, payload: bigint): boolean {
    const api = this.#api;
    const context = this.#alive();
    callWords[0] = op;
    callWords[2] = id;
    callWords[1] = callWords[3] = INTEGER_TAG;
    callArguments[2] = payload;
    const entered =
      payload !== 0n && api.JSObjectCallAsFunction(context, this.#entry, null, 3, callArguments, null) !== 0n;
    api.JSUnlock(context);
    return entered;
  }

  /** 0 unless `source` is exactly one function expression. */
  #compile(context: Pointer, source: string, file: string): bigint {
    const api = this.#api;
    const compiled = this.#evaluate(`(${source})`, file);
    if (compiled === 0n) return 0n;
    // Making its text may start a collection.
    api.JSValueProtect(context, compiled);
    const text = api.JSValueToStringCopy(context, compiled, null);
    api.JSValueUnprotect(context, compiled);
    if (text === null) return 0n;
    const whole = api.JSStringGetLength(text) === source.length;
    api.JSStringRelease(text);
    return whole ? compiled : 0n;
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
