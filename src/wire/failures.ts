// How a run can fail in the isolate.

export const thrown = 0;
export const limit = 1;
export const memory = 2;
export const deadlock = 3;
export const syntax = 4;
/** A call failed, and the program never looked at it. */
export const unawaited = 5;
