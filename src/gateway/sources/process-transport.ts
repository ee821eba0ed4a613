import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { JSONRPCMessage, ReadBuffer, Transport } from "@modelcontextprotocol/client";
import { once } from "../../tools/lazy";

interface Launch {
  command: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  onLog(line: string): void;
}

/** Well over any result that a program may take, so that a large one fails its call and not the server. */
const MAX_MESSAGE_BYTES = 2 ** 28;
/** For each step of ending. Clients give the gateway itself about 2 s. */
const GRACE_MS = 700;

/** A detached group would outlive a gateway that exits without closing it. */
const killers = new Set<() => void>();
process.on("exit", () => {
  for (const kill of killers) kill();
});

/**
 * MCP over a child's stdio. The SDK's transport signals only the child, which leaves the real server
 * running behind `npx` or a shell. This one ends the child's whole process group.
 */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How the process ended, once it has. */
  ending: string | undefined;
  readonly #child: Bun.Subprocess<"pipe", "pipe", "pipe">;
  readonly #logged: Promise<unknown>;
  readonly #ended: Promise<void>;
  readonly #reportStrayJson: () => void;
  #reading: Promise<void> | undefined;

  constructor({ command, cwd, env, onLog }: Launch) {
    this.#child = Bun.spawn(command, { cwd, env, stdio: ["pipe", "pipe", "pipe"], detached: true });
    killers.add(this.#kill);
    this.#reportStrayJson = once(() =>
      onLog("It wrote JSON that is no valid MCP message. Such lines are ignored."),
    );
    const log = createInterface({ input: Readable.from(this.#child.stderr) }).on("line", onLog);
    this.#logged = new Promise((resolve) => log.on("close", resolve));
    this.#ended = this.#child.exited.then((code) => this.#cleanUp(code));
  }

  async start(): Promise<void> {
    if (this.ending !== undefined) throw new Error(`The process ${this.ending}.`);
    this.#reading = this.#read().catch((error: Error) => {
      this.ending = `was stopped: ${error.message}`;
      this.#kill();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // A message that JSON cannot hold fails its own request, and says nothing about the pipe.
    const line = `${JSON.stringify(message)}\n`;
    try {
      const { stdin } = this.#child;
      await Promise.all([stdin.write(line), stdin.flush()]);
    } catch {
      // A broken pipe: closing fails the request, with the way that the process ended.
      void this.close();
    }
  }

  async close(): Promise<void> {
    const { stdin, exited } = this.#child;
    if (this.ending === undefined) {
      await withinGrace(Promise.allSettled([Promise.try(() => stdin.end()), exited]));
    }
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (this.ending !== undefined) break;
      this.#signal(signal);
      await withinGrace(exited);
    }
    await this.#ended;
  }

  async #cleanUp(exitCode: number): Promise<void> {
    const { signalCode } = this.#child;
    this.ending ??= signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    // The pipes close once all in the group have gone. Until then a last reply may still arrive.
    this.#signal("SIGTERM");
    await withinGrace(Promise.all([this.#reading, this.#logged]));
    this.#kill();
    killers.delete(this.#kill);
    this.onclose?.();
  }

  async #read(): Promise<void> {
    const { ReadBuffer } = await import("@modelcontextprotocol/client");
    const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
    for await (const chunk of this.#child.stdout) {
      buffer.append(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength));
      while (this.#deliverNext(buffer));
    }
  }

  #deliverNext(buffer: ReadBuffer): boolean {
    try {
      const message = buffer.readMessage();
      if (!message) return false;
      this.onmessage?.(message);
    } catch (error) {
      // Often a server's own log line. But if it was a reply, nothing else says why its call times out.
      this.#reportStrayJson();
      this.onerror?.(error as Error);
    }
    return true;
  }

  readonly #kill = (): void => this.#signal("SIGKILL");

  #signal(signal: NodeJS.Signals): void {
    try {
      process.kill(-this.#child.pid, signal);
    } catch {
      // The group is empty.
    }
  }
}

function withinGrace(work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, GRACE_MS);
    void work.then(resolve).finally(() => clearTimeout(timer));
  });
}
