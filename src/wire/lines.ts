/** What ends a line of JavaScript. */
export const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split(LINE_BREAK).length;
}
