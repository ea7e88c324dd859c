/**
 * Keeps the words of a test or an agent from becoming an $(icon) or a [link](command:...). It parts the two characters
 * with an invisible one, since a backslash would show wherever VS Code happens not to parse the text.
 */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u2060(");
}

export function messageOf(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}

/** Leaves out the middle of a long text, since its end often has the news. */
export function shorten(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width / 2)}…${text.slice(1 - width / 2)}`;
}

/** Breaks a text at spaces, for lists that would cut it off. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) {
      lines[lines.length - 1] = `${last} ${word}`;
    } else {
      lines.push(word);
    }
  }
  return lines;
}
