/** Rejects as soon as `signal` fires, since `work` may ignore it. */
export async function untilAborted<Value>(
  work: () => Value | PromiseLike<Value>,
  signal: AbortSignal | undefined,
): Promise<Value> {
  if (!signal) return work();
  signal.throwIfAborted();
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  const abandon = (): void => reject(signal.reason);
  signal.addEventListener("abort", abandon);
  try {
    return await Promise.race([work(), aborted]);
  } finally {
    // With a listener, a signal from `any` is never freed.
    signal.removeEventListener("abort", abandon);
    // `work` may abort and then throw, before the race is on.
    aborted.catch(() => {});
  }
}
