/** Throws one line that says what to install, where a half of the optional MCP SDK is missing. */
export function checkSdk(...halves: ("client" | "server")[]): void {
  const missing = halves.map((half) => `@modelcontextprotocol/${half}`).filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  throw new Error(
    `The MCP SDK is not installed beside bun-codemode. Run: bun add bun-codemode ${missing.join(" ")}`,
  );
}

function isInstalled(name: string): boolean {
  try {
    Bun.resolveSync(name, import.meta.dir);
    return true;
  } catch {
    return false;
  }
}
