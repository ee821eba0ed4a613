/** The guest modules that a program brings by naming what they define or change. A program that names none of them pays nothing. */
export const GUEST_MODULES: Record<string, readonly string[]> = {
  timers: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "queueMicrotask"],
  readings: ["crypto", "performance"],
  url: ["URL", "URLSearchParams"],
  text: ["TextEncoder", "TextDecoder"],
  base64: ["atob", "btoa"],
  clone: ["structuredClone"],
  dates: ["Date"],
  locale: ["Intl", "toLocaleString", "toLocaleDateString", "toLocaleTimeString", "localeCompare"],
};

/** A parsed URL crosses to the guest as a list of these, in this order. */
export const URL_PARTS = [
  "href",
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
] as const;
