/** Everything by which two runs of one program can differ, apart from tools and timers. */
const SOURCES = {
  time: (): number => Date.now(),
  // Coarse, which keeps the tape short and makes a poor stopwatch for side channels.
  preciseTime: (): number => Math.floor((performance.timeOrigin + performance.now()) * 10) / 10,
  randomUUID: (): string => crypto.randomUUID(),
  randomSeed: (): number[] => [...crypto.getRandomValues(new Int32Array(4))],
};

type Source = keyof typeof SOURCES;
type Reading = [source: Source, value: unknown, times: number];

/** Gives a run its clock readings and random values: those that an earlier pass recorded, then new ones. */
export class Tape {
  readonly #toRepeat: Partial<Record<Source, Reading[]>>;
  readonly #recording: boolean;
  #unreported: Reading[] = [];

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

  read(source: Source): unknown {
    const earlier = this.#toRepeat[source]?.at(-1);
    if (earlier) {
      if (--earlier[2] === 0) this.#toRepeat[source]?.pop();
      return earlier[1];
    }
    const value = SOURCES[source]();
    const last = this.#unreported.at(-1);
    if (last?.[0] === source && last[1] === value) last[2]++;
    else if (this.#recording) this.#unreported.push([source, value, 1]);
    return value;
  }

  get unreported(): number {
    return this.#unreported.length;
  }

  takeReport(): string {
    const report = JSON.stringify(this.#unreported).slice(1, -1);
    this.#unreported = [];
    return report;
  }
}
