import type { GuestModule } from "../module";

/** For a run that may pause: takes the time and `Math.random` from the isolate's tape, so that a replay repeats them. */
const repeatableModule: GuestModule = ({ native }) => {
  const now = (): number => native("time") as number;
  const EngineDate = Date;
  const { construct, apply } = Reflect;
  const TapedDate = new Proxy(EngineDate, {
    apply: () => new EngineDate(now()).toString(),
    construct: (target, args, derived) => construct(target, args.length === 0 ? [now()] : args, derived),
  });
  EngineDate.now = now;
  EngineDate.prototype.constructor = TapedDate;

  // These two read the clock themselves when given no date.
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = Object.getOwnPropertyDescriptor(formats, "format")?.get as () => (
    date: unknown,
  ) => string;
  formats.formatToParts = function (date = now()) {
    return apply(formatToParts, this, [date]);
  };
  Object.defineProperty(formats, "format", {
    get() {
      const format = apply(boundFormat, this, []);
      return (date: unknown = now()) => format(date);
    },
  });

  // The sfc32 generator: one seed on the tape stands for any number of draws.
  let [a, b, c, d] = native("randomSeed") as [number, number, number, number];
  function next(): number {
    const drawn = (((a + b) | 0) + d) | 0;
    d = (d + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + drawn) | 0;
    return drawn >>> 0;
  }
  Math.random = () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;

  return { Date: TapedDate };
};

export default repeatableModule;
