import { dlopen } from "bun:ffi";
import { INSTALL_HINT } from "./library";

// A JSValueRef is a boxed 64-bit value, which a `ptr` (a double) cannot hold.
const value = "u64";

const FUNCTIONS = {
  JSContextGroupCreate: { returns: "ptr" },
  JSContextGroupRelease: { args: ["ptr"] },
  JSGlobalContextCreateInGroup: { args: ["ptr", "ptr"], returns: "ptr" },
  JSGlobalContextRelease: { args: ["ptr"] },
  JSGlobalContextSetUnhandledRejectionCallback: { args: ["ptr", value, "ptr"] },
  JSSynchronousGarbageCollectForDebugging: { args: ["ptr"] },
  JSLock: { args: ["ptr"] },
  JSUnlock: { args: ["ptr"] },
  JSEvaluateScript: { args: ["ptr", "ptr", "ptr", "ptr", "i32", "ptr"], returns: value },
  JSScriptCreateFromString: { args: ["ptr", "ptr", "i32", "ptr", "ptr", "ptr"], returns: "ptr" },
  JSScriptEvaluate: { args: ["ptr", "ptr", "ptr", "ptr"], returns: value },
  JSScriptRelease: { args: ["ptr"] },
  JSObjectCallAsFunction: { args: ["ptr", value, "ptr", "usize", "ptr", "ptr"], returns: value },
  JSObjectMakeFunctionWithCallback: { args: ["ptr", "ptr", "ptr"], returns: value },
  JSStringCreateWithCharacters: { args: ["ptr", "usize"], returns: "ptr" },
  JSStringCreateWithUTF8CString: { args: ["ptr"], returns: "ptr" },
  JSStringGetCharactersPtr: { args: ["ptr"], returns: "ptr" },
  JSStringGetLength: { args: ["ptr"], returns: "u32" },
  JSStringGetUTF8CString: { args: ["ptr", "ptr", "usize"], returns: "u32" },
  JSStringRelease: { args: ["ptr"] },
  JSValueMakeNumber: { args: ["ptr", "f64"], returns: value },
  JSValueMakeString: { args: ["ptr", "ptr"], returns: value },
  JSValueToStringCopy: { args: ["ptr", value, "ptr"], returns: "ptr" },
  JSObjectGetProperty: { args: ["ptr", value, "ptr", "ptr"], returns: value },
  JSValueProtect: { args: ["ptr", value] },
  JSValueUnprotect: { args: ["ptr", value] },
} as const;

export type JscApi = ReturnType<typeof dlopen<typeof FUNCTIONS>>["symbols"];

export function openJscApi(path: string): JscApi {
  try {
    return dlopen(path, FUNCTIONS).symbols;
  } catch (error) {
    throw new Error(`${(error as Error).message}. ${INSTALL_HINT}`);
  }
}
