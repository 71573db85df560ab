import type { KeptResult, MessageId, ResultVersion } from "../protocol";

/** The result in a reply. */
export interface Held {
  result: KeptResult;
  /** The version that the reply has. */
  written: ResultVersion;
  /** That version, or the user's last edit of it. */
  current: ResultVersion;
}

export function heldBy(message: MessageId | undefined, results: readonly KeptResult[]): Held | undefined {
  for (const result of results) {
    const own = result.versions.filter((version) => version.message === message);
    const [written, current] = [own.findLast(({ author }) => author === "assistant"), own.at(-1)];
    if (written && current) return { result, written, current };
  }
  return undefined;
}

export function isLatest({ number }: ResultVersion, { versions }: KeptResult): boolean {
  return number === versions.length;
}
