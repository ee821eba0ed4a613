import type { GuestModule } from "../module";
import { dateWith } from "./parts/date-class";

const MAX_KEPT = 100_000;

/** The system's engine reads few forms besides ISO 8601. Bun reads `2024-01-05 10:00:00 UTC` and its kin too. */
const datesModule: GuestModule = ({ native }) => {
  const engineParse = Date.parse;
  const { isNaN: isInvalid } = Number;
  // A sort reads each text many times, and asking Bun is slow.
  let borrowed: Record<string, number> = Object.create(null);
  let count = 0;

  function borrow(text: string): number {
    if (++count % MAX_KEPT === 0) borrowed = { __proto__: null } as never;
    borrowed[text] = (native("parseDate", text) as number | null) ?? 0 / 0;
    return borrowed[text];
  }

  Date.parse = function parse(text: string): number {
    const time = engineParse(text);
    return text && isInvalid(time) ? (borrowed[text] ?? borrow(`${text}`)) : time;
  };
  const { parse } = Date;
  return {
    Date: dateWith((args) => (args.length === 1 && typeof args[0] === "string" ? [parse(args[0])] : args)),
  };
};

export default datesModule;
