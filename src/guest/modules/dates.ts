import type { GuestModule } from "../module";
import { dateWith } from "./parts/date-class";

/** The system's engine reads few forms besides ISO 8601. Bun reads `2024-01-05 10:00:00 UTC` and its kin too. */
const datesModule: GuestModule = ({ native }) => {
  const engineParse = Date.parse;
  const { isNaN: isInvalid } = Number;
  Date.parse = function parse(text: string): number {
    const time = engineParse(text);
    return text && isInvalid(time) ? ((native("parseDate", `${text}`) as number | null) ?? time) : time;
  };
  const { parse } = Date;
  return {
    Date: dateWith((args) => (args.length === 1 && typeof args[0] === "string" ? [parse(args[0])] : args)),
  };
};

export default datesModule;
