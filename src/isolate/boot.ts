import type { GuestLimits } from "../wire/messages";

/** The script that every context starts with: the runtime's bundle, in a function that declares what it needs. */
export function bootSource(runtime: string, limits: GuestLimits): string {
  const variables = Object.entries(limits).map(([name, value]) => `${name}=${value}`);
  return `(function(outlet){"use strict";var $entry,provide=(given)=>{$entry=given},${variables};${runtime}\nreturn $entry})`;
}
