export const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** Why a text cannot be run. */
export class ProgramError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split(LINE_BREAK).length;
}

/** What stands in for removed text, so that no later line moves. */
export function lineBreaksOf(text: string): string {
  return text.replace(/.+/g, " ");
}
