/** Throws where isolates cannot be locked down as documented. */
export function assertSupportedPlatform(
  platform: string = process.platform,
  arch: string = process.arch,
): void {
  if ((platform === "linux" || platform === "darwin") && (arch === "x64" || arch === "arm64")) return;
  throw new Error(
    `bun-codemode cannot sandbox code on ${platform} ${arch}. It runs on Linux and macOS, x64 and arm64; on Windows, use WSL 2.`,
  );
}

export const isLinux: boolean = process.platform === "linux";
