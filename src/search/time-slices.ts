/** How long searches may run before the event loop gets a turn. */
const SLICE_MS = 2;

let spentMs = 0;
let nextTurn: Promise<void> | undefined;

/** Runs `search` now, or in a later turn if this one's slice is used up: a program may ask for thousands at once. */
export function inTimeSlice<T>(search: () => T): T | Promise<T> {
  nextTurn ??= new Promise((resolve) => {
    setImmediate(() => {
      spentMs = 0;
      nextTurn = undefined;
      resolve();
    });
  });
  if (spentMs >= SLICE_MS) return nextTurn.then(() => inTimeSlice(search));
  const start = performance.now();
  try {
    return search();
  } finally {
    spentMs += performance.now() - start;
  }
}
