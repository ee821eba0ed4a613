/** The files in `guest/modules`, and the globals that each defines. A program that names none of them pays nothing. */
export const GUEST_MODULES: Record<string, readonly string[]> = {
  timers: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "queueMicrotask"],
  readings: ["crypto", "performance"],
};
