export const natives: Record<string, (...args: never[]) => unknown> = {};
