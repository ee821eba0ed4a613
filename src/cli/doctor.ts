import { INSTALL_HINT } from "../../ffi/library";
import { IDENTITY } from "../gateway/identity";
import { diagnose } from "./diagnose";
import { print } from "./output";
import { parseCommand } from "./usage";

/** Fails only where no program can run: a weaker backend is reported, with the way to a stronger one. */
export async function doctor(args: string[]): Promise<number> {
  parseCommand(args, {}, 0);
  await print(`bun-codemode ${IDENTITY.version}, Bun ${Bun.version}, ${process.platform} ${process.arch}`);
  const { backend, library, protections } = await diagnose();
  const width = Math.max(...protections.map(({ name }) => name.length));
  const lines = [
    `Backend: ${backend}${library ? ` (${library})` : ""}`,
    "",
    "Protections:",
    ...protections.map(
      ({ name, inForce, detail }) => `  ${inForce ? "on " : "OFF"}  ${name.padEnd(width)}  ${detail}`,
    ),
    "",
    backend === "ffi" ? "Nothing to install." : `For the ffi backend: ${INSTALL_HINT}`,
  ];
  await print(lines.join("\n"));
  return 0;
}
