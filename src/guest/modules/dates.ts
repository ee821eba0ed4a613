import type { GuestModule } from "../module";
import { dateWith } from "./parts/date-class";

/** They count against the program's memory. A merge sort reads most texts again soon, so few are enough. */
const MAX_KEPT = 4096;
const MAX_KEPT_CHARS = 64;

/** The system's engine reads few forms besides ISO 8601. Bun reads `2024-01-05 10:00:00 UTC` and its kin too. */
const datesModule: GuestModule = ({ native }) => {
  const engineParse = Date.parse;
  const { isNaN: isInvalid } = Number;
  /** Asking Bun is slow, and a sort reads each text many times. */
  const borrowed = new Map<string, number>();

  function borrow(text: string): number {
    const time = (native("parseDate", text) as number | null) ?? 0 / 0;
    if (borrowed.size === MAX_KEPT) borrowed.clear();
    // A copy, since a slice would keep alive the text that it was cut from.
    if (text.length <= MAX_KEPT_CHARS) borrowed.set(`#${text}`.replace("#", ""), time);
    return time;
  }

  Date.parse = function parse(text: string): number {
    const time = engineParse(text);
    return text && isInvalid(time) ? (borrowed.get(text) ?? borrow(`${text}`)) : time;
  };
  const { parse } = Date;
  return {
    Date: dateWith((args) => (args.length === 1 && typeof args[0] === "string" ? [parse(args[0])] : args)),
  };
};

export default datesModule;
