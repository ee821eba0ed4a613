const HAS_DIGIT = /\p{Nd}/u;

const { apply, getPrototypeOf } = Reflect;

function mend(data: Intl.SegmentData | undefined): void {
  if (data?.isWordLike === false && HAS_DIGIT.test(data.segment)) data.isWordLike = true;
}

/** Passes each of a method's results to `look`. */
function watch<Result>(owner: unknown, name: string, look: (result: Result) => void): void {
  const methods = owner as Record<string, (...args: unknown[]) => Result>;
  methods[name] = new Proxy(methods[name] as (typeof methods)[string], {
    apply(method, self, args): Result {
      const result: Result = apply(method, self, args);
      look(result);
      return result;
    },
  });
}

/** To the system's engine, a word that ends in a digit is no word. */
export function countNumbersAsWords(): void {
  let isMended = false;
  // Only an instance leads to these prototypes, and one is costly to make.
  watch(Intl.Segmenter.prototype, "segment", (segments: Intl.Segments) => {
    if (isMended) return;
    isMended = true;
    watch(getPrototypeOf(segments), "containing", mend);
    watch(getPrototypeOf(segments[Symbol.iterator]()), "next", (step: IteratorResult<Intl.SegmentData>) =>
      mend(step.value),
    );
  });
}
