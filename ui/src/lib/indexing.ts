import type { IndexProgress } from "../protocol";

/** The stage that the index of the folders is in. */
export interface Stage {
  title: string;
  detail: string;
  done: number;
  total: number;
}

const counted = (count: number, noun: string) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** What is left to do, if anything. Without the search models, passages wait and nothing is under way. */
export function stage({ files, unread, passages, unembedded }: IndexProgress, hasFinder: boolean): Stage | undefined {
  if (unread) {
    const done = files - unread;
    return { title: "Reading your files", detail: `${done.toLocaleString()} of ${counted(files, "file")}`, done, total: files };
  }
  if (!unembedded || !hasFinder) return undefined;
  const done = passages - unembedded;
  return { title: "Taking in your files", detail: `${done.toLocaleString()} of ${counted(passages, "passage")}`, done, total: passages };
}

/** What can be searched by now. */
export function searchable({ files, unread, unreadable }: IndexProgress): string {
  const found = `Ember can search ${counted(files - unread - unreadable, "document")}.`;
  return unreadable ? `${found} She couldn’t read ${counted(unreadable, "file")}: a folder’s test says why.` : found;
}
