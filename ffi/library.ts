import { isLinux } from "./platform";

export const LIBRARY_VARIABLE = "BUN_CODEMODE_JSC_PATH";

export const INSTALL_HINT = `Install JavaScriptCore (Debian and Ubuntu: apt-get install libjavascriptcoregtk-4.1-0; Fedora: dnf install javascriptcoregtk4.1), or set ${LIBRARY_VARIABLE} to the library's path.`;

const MACOS_FRAMEWORK = "/System/Library/Frameworks/JavaScriptCore.framework/JavaScriptCore";
const LINUX_NAMES = ["4.1.so.0", "6.0.so.1", "4.0.so.18"].map((version) => `libjavascriptcoregtk-${version}`);

/** Looks without loading: a second JavaScriptCore would take over the host's signal handlers. */
export function findLibrary(): string | undefined {
  const override = process.env[LIBRARY_VARIABLE];
  if (override) return exists(override) ? Bun.fileURLToPath(Bun.pathToFileURL(override)) : undefined;
  // The framework lives in the system's shared cache, so there is no file to look for.
  if (!isLinux) return MACOS_FRAMEWORK;
  const triplet = process.arch === "x64" ? "x86_64-linux-gnu" : "aarch64-linux-gnu";
  const folders = [`/usr/lib/${triplet}`, "/usr/lib64", "/usr/lib", "/usr/local/lib"];
  return LINUX_NAMES.flatMap((name) => folders.map((folder) => `${folder}/${name}`)).find(exists);
}

function exists(path: string): boolean {
  return Bun.file(path).size > 0;
}
