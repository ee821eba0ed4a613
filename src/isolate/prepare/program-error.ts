/** Why a text cannot be run. */
export class ProgramError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** What stands in for removed text, so that no later line moves. */
export function lineBreaksOf(text: string): string {
  return text.replace(/.+/g, " ");
}
