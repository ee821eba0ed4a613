/** Everything by which two runs of one program can differ, apart from tools and timers. */
const SOURCES = {
  time: (): number => Date.now(),
  // Coarse, which keeps the tape short and makes a poor stopwatch for side channels.
  preciseTime: (): number => Math.floor((performance.timeOrigin + performance.now()) * 10) / 10,
  randomUUID: (): string => crypto.randomUUID(),
  randomSeed: (): number[] => [...crypto.getRandomValues(new Int32Array(4))],
};

type Source = keyof typeof SOURCES;
/** Part of the stored format. `earlierUses` is how often the guest used the reading before, where it says so. */
type Reading = [source: Source, value: unknown, times: number, earlierUses: number];

/** `uses` is null for a new reading. For a repeated one it is how often to use it, or 0 if that is open. */
export type TimeReading = [time: number, uses: number | null];

/** Gives a run its clock readings and random values: those that an earlier pass recorded, then new ones. */
export class Tape {
  readonly #toRepeat: Partial<Record<Source, Reading[]>>;
  readonly #recording: boolean;
  #unreported: Reading[] = [];
  #latest: Partial<Record<Source, Reading>> = {};

  /** `recorded` is what `takeReport` gave, joined by commas. Without it, nothing is recorded. */
  constructor(recorded?: string) {
    this.#recording = recorded !== undefined;
    this.#toRepeat = recorded
      ? Object.groupBy((JSON.parse(`[${recorded}]`) as Reading[]).reverse(), ([source]) => source)
      : {};
  }

  static provides(name: string): name is Source {
    return Object.hasOwn(SOURCES, name);
  }

  read(source: Source, earlierUses = 0): unknown {
    const recorded = this.#toRepeat[source];
    const earlier = recorded?.at(-1);
    if (earlier && --earlier[2] === 0) recorded?.pop();
    const value = earlier ? earlier[1] : this.#readAnew(source, earlierUses);
    return source === "time" ? [value, earlier ? (recorded?.at(-1)?.[3] ?? 0) : null] : value;
  }

  get unreported(): number {
    return this.#unreported.length;
  }

  takeReport(): string {
    const report = JSON.stringify(this.#unreported).slice(1, -1);
    this.#unreported = [];
    this.#latest = {};
    return report;
  }

  #readAnew(source: Source, earlierUses: number): unknown {
    const value = SOURCES[source]();
    const latest = this.#latest[source];
    if (latest?.[1] === value && latest[3] === earlierUses) latest[2]++;
    else if (this.#recording) {
      const reading: Reading = [source, value, 1, earlierUses];
      this.#latest[source] = reading;
      this.#unreported.push(reading);
    }
    return value;
  }
}
