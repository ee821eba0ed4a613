// How a run can fail in the isolate.

export const thrown = 0;
export const limit = 1;
export const memory = 2;
export const deadlock = 3;
export const syntax = 4;
