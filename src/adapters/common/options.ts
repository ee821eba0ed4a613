import { MIN_REPLY_CHARS } from "../../code-mode/limits";
import { ANY, FUNCTION, type Rules } from "../../tools/options";
import type { AdapterOptions } from "./types";

export const OPTION_RULES: Rules<AdapterOptions> = {
  context: ANY,
  session: ["a string or a function", (value) => typeof value === "string" || typeof value === "function"],
  approve: FUNCTION,
  onPause: FUNCTION,
  maxReplyChars: [
    `a whole number of at least ${MIN_REPLY_CHARS}`,
    (value) => Number.isInteger(value) && Number(value) >= MIN_REPLY_CHARS,
  ],
};
