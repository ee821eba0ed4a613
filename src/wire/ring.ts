import { type Message, ProtocolError } from "./messages";

const CAPACITY = 1 << 19;
/** Frames are aligned to the header's size, so a header never straddles the ring's end. */
const HEADER = 16;
/** A long message moves in pieces, so that the reader copies while the writer still writes. */
const MAX_PIECE = CAPACITY / 4;
const CONTROL = 128;
// The two counters sit on separate cache lines.
const WRITTEN = 0;
const READ = 16;

export const RING_BYTES = CONTROL + CAPACITY;

const aligned = (bytes: number): number => (bytes + HEADER - 1) & -HEADER;

/** Each end keeps its own counter in private, and checks the one that the other end publishes. */
class RingEnd {
  protected readonly counters: Int32Array;
  protected readonly words: Uint32Array;
  protected readonly bytes: Buffer;
  protected position = 0;

  constructor(memory: ArrayBuffer, offset: number) {
    this.counters = new Int32Array(memory, offset, CONTROL / 4);
    this.words = new Uint32Array(memory, offset + CONTROL, CAPACITY / 4);
    this.bytes = Buffer.from(memory, offset + CONTROL, CAPACITY);
  }

  protected used(written: number, read: number): number {
    const used = (written - read) >>> 0;
    if (used > CAPACITY || used % HEADER !== 0) throw new ProtocolError("a ring's counter is out of range");
    return used;
  }
}

export class RingWriter extends RingEnd {
  /** The reader's counter when last read. Reading it takes its cache line from the other core. */
  #read = 0;

  /** Bytes that one frame can take now, its header included. */
  room(): number {
    this.#read = Atomics.load(this.counters, READ);
    return this.#knownRoom();
  }

  #knownRoom(): number {
    const free = CAPACITY - this.used(this.position, this.#read);
    return Math.min(free, CAPACITY - (this.position & (CAPACITY - 1)), MAX_PIECE);
  }

  get isEmpty(): boolean {
    return Atomics.load(this.counters, READ) === this.position;
  }

  /** Writes the message as one frame, if it is sure to fit. */
  tryWrite(op: number, id: number, text: string): boolean {
    const most = HEADER + text.length * 3;
    if (most > this.#knownRoom() && most > this.room()) return false;
    this.#publish(op, id, this.bytes.write(text, (this.position & (CAPACITY - 1)) + HEADER), 0);
    return true;
  }

  /** Writes as much of `rest` as fits, and returns how much that was. Needs `room()` above 0. */
  writePiece(op: number, id: number, rest: Uint8Array): number {
    const length = Math.min(rest.length, this.room() - HEADER);
    this.bytes.set(rest.subarray(0, length), (this.position & (CAPACITY - 1)) + HEADER);
    this.#publish(op, id, length, rest.length - length);
    return length;
  }

  #publish(op: number, id: number, length: number, remaining: number): void {
    const word = (this.position & (CAPACITY - 1)) / 4;
    this.words[word] = op;
    this.words[word + 1] = id;
    this.words[word + 2] = length;
    this.words[word + 3] = remaining;
    this.position = (this.position + HEADER + aligned(length)) | 0;
    Atomics.store(this.counters, WRITTEN, this.position);
  }
}

/** A reader keeps its buffer for long messages up to this size: a new one costs more to touch than to fill. */
const MAX_KEPT_BYTES = 2 ** 20;
const shortText = Buffer.allocUnsafeSlow(MAX_PIECE);

export class RingReader extends RingEnd {
  readonly #maxBytes: number;
  #longText: Buffer | undefined;
  #kept: Buffer | undefined;
  #filled = 0;

  constructor(memory: ArrayBuffer, offset: number, maxBytes: number) {
    super(memory, offset);
    this.#maxBytes = maxBytes;
  }

  hasFrame(): boolean {
    return Atomics.load(this.counters, WRITTEN) !== this.position;
  }

  /** Takes one frame, and gives the message if that completes it. Needs `hasFrame()`. */
  read(): Message | undefined {
    const available = this.used(Atomics.load(this.counters, WRITTEN), this.position);
    const start = this.position & (CAPACITY - 1);
    const op = this.words[start / 4] as number;
    const id = this.words[start / 4 + 1] as number;
    const length = this.words[start / 4 + 2] as number;
    const remaining = this.words[start / 4 + 3] as number;
    if (HEADER + length > Math.min(available, CAPACITY - start, MAX_PIECE)) {
      throw new ProtocolError("a frame is longer than what was written");
    }
    // Decoded from a private copy: the other process could change the bytes under the decoder.
    const target = this.#targetFor(length, remaining);
    this.bytes.copy(target, this.#filled, start + HEADER, start + HEADER + length);
    const filled = this.#filled + length;
    this.position = (this.position + HEADER + aligned(length)) | 0;
    Atomics.store(this.counters, READ, this.position);
    this.#filled = remaining > 0 ? filled : 0;
    if (remaining > 0) return undefined;
    this.#longText = undefined;
    return { op, id, text: target.toString("utf8", 0, filled) };
  }

  #targetFor(length: number, remaining: number): Buffer {
    const total = this.#filled + length + remaining;
    if (total > this.#maxBytes) throw new ProtocolError("a message is over the size limit");
    if (this.#longText === undefined && remaining === 0) return shortText;
    this.#longText ??= this.#bufferOf(total);
    if (total !== this.#longText.length) throw new ProtocolError("a message's pieces do not add up");
    return this.#longText;
  }

  #bufferOf(bytes: number): Buffer {
    if (bytes > MAX_KEPT_BYTES) return Buffer.allocUnsafeSlow(bytes);
    this.#kept ??= Buffer.allocUnsafeSlow(MAX_KEPT_BYTES);
    return this.#kept.subarray(0, bytes);
  }
}
