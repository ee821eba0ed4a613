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
/** From here to `Reject`, `id` is the number of a call. The guest knows these by their range. */
export const Resolve = 7;
/** A result that is a string, as it is. */
export const Text = 8;
/** The next items of the long list in a call's result. A `Rest` completes them; a `Resolve` or `Reject` voids them. */
export const Portion = 9;
export const Rest = 10;
export const Reject = 11;
export const Fire = 12;

// Isolate to host.
/** `id` is the resident size in KB. */
export const Ready = 13;
export const StartFailed = 14;
export const NeedParser = 15;
/**
 * The text is the arguments. Both sides number a run's calls from 0. `id` is twice the tool's index, plus the
 * last bit of that number as a check.
 */
export const Call = 16;
export const Log = 17;
export const LogFull = 18;
/** The text is the delay in ms. */
export const SetTimer = 19;
export const ClearTimer = 20;
/** The program waits; `id` counts the results and timers that it has been given. The host sends it to ask for these. */
export const Idle = 21;
export const Returned = 22;
/** `id` is a `Failure`. Calls in flight may still follow. */
export const Failed = 23;
/** The run is over. `id` is the resident size in KB, or 0 if the isolate is spent. The host sends it to pause one. */
export const End = 24;

// Between the pump and the guest's runtime.
export const Start = 25;
/** The program's function returned or threw. The host hears of it only if calls are open. */
export const Settled = 26;
/** Nothing more will happen: asks for the outcome. The host sends it if the time runs out on those calls. */
export const Finish = 27;
export const Native = 28;
export const Rehearse = 29;
/** The program that follows could overwrite a builtin for binary data. */
export const KeepBinary = 30;
