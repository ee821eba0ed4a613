/** Puts a class in place of `Date` that makes the same instances, from arguments that `adjust` may change. */
export function dateWith(adjust: (args: unknown[]) => unknown[]): DateConstructor {
  const Base = Date;
  const { construct } = Reflect;
  function AdjustedDate(...given: unknown[]): unknown {
    const args = adjust(new.target ? given : []);
    if (!new.target) return construct(Base, args).toString();
    if (new.target !== AdjustedDate) return construct(Base, args, new.target);
    return args.length === 1 ? new Base(args[0] as number) : construct(Base, args);
  }
  Base.prototype.constructor = AdjustedDate;
  return Object.defineProperties(AdjustedDate, Object.getOwnPropertyDescriptors(Base)) as never;
}
