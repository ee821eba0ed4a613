/** Settles once the text is out, so that exiting cannot cut it short. A reader that has gone is no error. */
export function print(text: string): Promise<unknown> {
  return new Promise((resolve) => process.stdout.once("error", resolve).write(`${text}\n`, resolve));
}

export function log(line: string): void {
  console.warn(line);
}
