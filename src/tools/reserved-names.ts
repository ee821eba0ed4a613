const KEYWORDS = `arguments await break case catch class const continue debugger default delete do else enum
  export extends false finally for function if implements import in instanceof interface let new null package
  private protected public return static super switch this throw true try typeof var void while with yield`;

const LANGUAGE_GLOBALS = `AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array
  BigUint64Array Boolean DataView Date DisposableStack Error EvalError FinalizationRegistry Float16Array
  Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math NaN
  Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set ShadowRealm SharedArrayBuffer
  String SuppressedError Symbol SyntaxError Temporal TypeError URIError Uint16Array Uint32Array Uint8Array
  Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly decodeURI decodeURIComponent encodeURI
  encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined unescape`;

const INHERITED_BY_THE_GLOBAL_OBJECT = `__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__
  __proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf`;

const SANDBOX_GLOBALS = `TextDecoder TextEncoder URL URLSearchParams atob btoa clearInterval clearTimeout
  console crypto log performance queueMicrotask setInterval setTimeout state structuredClone`;

/** Names that a program could not call, or that would hide one of its builtins. */
export const RESERVED_GLOBALS: ReadonlySet<string> = new Set(
  `${KEYWORDS} ${LANGUAGE_GLOBALS} ${INHERITED_BY_THE_GLOBAL_OBJECT} ${SANDBOX_GLOBALS}`.split(/\s+/),
);

/** Keywords are fine after a dot. */
export const RESERVED_MEMBERS: ReadonlySet<string> = new Set(["__proto__"]);
