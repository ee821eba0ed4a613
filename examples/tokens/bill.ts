import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** The tokens of one conversation. Every request carries the tools and all that was said before. */
export class Bill {
  readonly toolTokens: number;
  trips = 0;
  input = 0;
  output = 0;
  /** The conversation's length, which counts each token once. */
  length: number;

  constructor(tools: object[], prompt: string) {
    this.toolTokens = countTokens(JSON.stringify(tools));
    this.length = this.toolTokens + countTokens(prompt);
  }

  get total(): number {
    return this.input + this.output;
  }

  modelSays(text: string): void {
    const tokens = countTokens(text);
    this.trips++;
    this.input += this.length;
    this.output += tokens;
    this.length += tokens;
  }

  toolSays(text: string): void {
    this.length += countTokens(text);
  }
}
