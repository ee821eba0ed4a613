// Every kind of message. Each carries one number, `id`, and one text.

// Host to isolate.
/** Code that the isolate keeps: its name, a newline, then the code. The first is the runtime, and has no name. */
export const Bundle = 1;
/** Loads the guest module that the text names. */
export const Module = 2;
/** The tools that the program can reach, as `Binding[]`. */
export const Bind = 3;
/** The session's state, in either direction. */
export const State = 4;
/** Clock readings and random values: to repeat, or as recorded. */
export const Tape = 5;
/** The model's text as JSON; `id` is a sum of `RunFlag`s. */
export const Run = 6;
/** From here to `Reject`, `id` is the number of a call. */
export const Resolve = 7;
/** The next items of the long list in a call's result. A `Rest` completes them; a `Resolve` or `Reject` voids them. */
export const Portion = 8;
export const Rest = 9;
export const Reject = 10;
export const Fire = 11;

// Isolate to host.
/** `id` is the resident size in KB. */
export const Ready = 12;
export const StartFailed = 13;
export const NeedParser = 14;
/**
 * The text is the arguments. Both sides number a run's calls from 0. `id` is twice the tool's index, plus the
 * last bit of that number as a check.
 */
export const Call = 15;
export const Log = 16;
export const LogFull = 17;
/** The text is the delay in ms. */
export const SetTimer = 18;
export const ClearTimer = 19;
/** The program waits; `id` counts the results and timers that it has been given. The host sends it to ask for these. */
export const Idle = 20;
export const Returned = 21;
/** `id` is a `Failure`. Calls in flight may still follow. */
export const Failed = 22;
/** The run is over. `id` is the resident size in KB, or 0 if the isolate is spent. The host sends it to pause one. */
export const End = 23;

// Between the pump and the guest's runtime only.
export const Start = 24;
/** The program's function returned or threw. */
export const Settled = 25;
/** Nothing more will happen: asks for the outcome. */
export const Finish = 26;
export const Native = 27;
export const Rehearse = 28;
