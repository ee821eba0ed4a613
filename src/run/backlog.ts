import { setImmediate } from "../pool/timers";

/** How long waiting calls may be started before the event loop gets a turn. */
const SLICE_MS = 2;

/** Calls that wait their turn. They start a few at a time, so that a timeout or an abort gets through. */
export class Backlog<Item> {
  readonly #items: Item[] = [];
  readonly #hasRoom: () => boolean;
  readonly #start: (item: Item) => void;
  #next = 0;
  #scheduled = false;

  constructor(hasRoom: () => boolean, start: (item: Item) => void) {
    this.#hasRoom = hasRoom;
    this.#start = start;
  }

  add(item: Item): void {
    if (this.#isEmpty && this.#hasRoom()) this.#start(item);
    else this.#items.push(item);
  }

  /** Call when there may be room again. */
  resume(): void {
    if (this.#scheduled || this.#isEmpty || !this.#hasRoom()) return;
    this.#scheduled = true;
    setImmediate(() => this.#startSome());
  }

  get #isEmpty(): boolean {
    return this.#next === this.#items.length;
  }

  #startSome(): void {
    const end = performance.now() + SLICE_MS;
    while (!this.#isEmpty && this.#hasRoom() && performance.now() < end)
      this.#start(this.#items[this.#next++] as Item);
    this.#scheduled = false;
    this.resume();
  }
}
