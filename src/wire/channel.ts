import { currentCore } from "../../ffi/libc";
import type { Message } from "./messages";
import { RING_BYTES, RingReader, RingWriter } from "./ring";

const FLAGS = 128;
export const CHANNEL_BYTES = FLAGS + 2 * RING_BYTES;

/** Each side publishes a flag, which is one of these, and after it the core that it is on. */
const AWAKE = 0;
const AWAITS_MESSAGE = 1;
const AWAITS_ROOM = 2;

interface Unsent {
  op: number;
  id: number;
  rest: Uint8Array;
}

/** One side of two rings. It never blocks, and rings the doorbell only when the other side sleeps. */
export class Channel {
  readonly #flags: Int32Array;
  readonly #ownFlag: number;
  readonly #peerFlag: number;
  readonly #writer: RingWriter;
  readonly #reader: RingReader;
  readonly #ringDoorbell: () => void;
  readonly #backlog: Unsent[] = [];
  #core = 0;
  #owesRing = false;

  constructor(
    memory: ArrayBuffer,
    side: "host" | "isolate",
    ringDoorbell: () => void,
    maxMessageBytes: number,
  ) {
    const own = side === "host" ? 0 : 1;
    this.#flags = new Int32Array(memory, 0, FLAGS / 4);
    this.#ownFlag = own * 16;
    this.#peerFlag = (1 - own) * 16;
    this.#writer = new RingWriter(memory, FLAGS + own * RING_BYTES);
    this.#reader = new RingReader(memory, FLAGS + (1 - own) * RING_BYTES, maxMessageBytes);
    this.#ringDoorbell = ringDoorbell;
    this.#publishCore();
  }

  /** Whether messages wait for room in the ring. */
  get congested(): boolean {
    return this.#backlog.length > 0;
  }

  get allTaken(): boolean {
    return this.#writer.isEmpty;
  }

  get peerAsleep(): boolean {
    return Atomics.load(this.#flags, this.#peerFlag) !== AWAKE;
  }

  /** If so, the peer cannot work while this side does: a ring interrupts this side, and a spin holds the peer up. */
  get sharesCore(): boolean {
    this.#publishCore();
    return this.#core > 0 && this.#core === Atomics.load(this.#flags, this.#peerFlag + 1);
  }

  /** `text` must be well formed, as JSON text is. `more` promises another message or a `ring`, which rings for both. */
  send(op: number, id: number, text: string, more = false): void {
    if (!this.congested && this.#writer.tryWrite(op, id, text)) {
      this.#owesRing = true;
      if (!more) this.ring();
      return;
    }
    this.#backlog.push({ op, id, rest: Buffer.from(text) });
    this.flush();
  }

  /** Wakes the peer, if a message has not done so yet. */
  ring(): void {
    if (this.#owesRing) this.#wakePeer(AWAITS_MESSAGE);
    this.#owesRing = false;
  }

  flush(): void {
    while (this.canFlush()) {
      const unsent = this.#backlog[0] as Unsent;
      unsent.rest = unsent.rest.subarray(this.#writer.writePiece(unsent.op, unsent.id, unsent.rest));
      if (unsent.rest.length === 0) this.#backlog.shift();
      this.#wakePeer(AWAITS_MESSAGE);
    }
  }

  canFlush(): boolean {
    return this.congested && this.#writer.room() > 0;
  }

  canReceive(): boolean {
    return this.#reader.hasFrame();
  }

  /** Takes one frame. Undefined if that was only a piece of a message. Needs `canReceive()`. */
  receive(): Message | undefined {
    const message = this.#reader.read();
    this.#wakePeer(AWAITS_ROOM);
    return message;
  }

  /** Asks for the doorbell. The caller must look for work once more before it sleeps. */
  announceSleep(): void {
    Atomics.store(this.#flags, this.#ownFlag, this.congested ? AWAITS_ROOM : AWAITS_MESSAGE);
  }

  announceAwake(): void {
    Atomics.store(this.#flags, this.#ownFlag, AWAKE);
    this.#publishCore();
  }

  #publishCore(): void {
    const core = currentCore();
    if (core !== this.#core) this.#core = Atomics.store(this.#flags, this.#ownFlag + 1, core);
  }

  #wakePeer(atLeast: number): void {
    if (Atomics.load(this.#flags, this.#peerFlag) < atLeast) return;
    Atomics.store(this.#flags, this.#peerFlag, AWAKE);
    this.#ringDoorbell();
  }
}
