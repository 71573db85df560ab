import { explain } from "../lib/backend";

interface Notice {
  id: number;
  text: string;
  /** A confirmation fades by itself, and a wait goes with its work. The others stay until the user has been there to read them. */
  kind: "confirmation" | "wait" | "news" | "problem";
  /** What can be done about it. */
  button?: { label: string; press: () => unknown };
}

const CONFIRMATION_MS = 5000;
/** A shorter wait is not worth a word. */
const PATIENCE_MS = 300;
const MOST_SHOWN = 3;

/** Long enough to notice a text, and to read it slowly. */
function readingTime({ text }: Notice): number {
  return 8000 + 60 * text.length;
}

export class Notices {
  shown = $state.raw<Notice[]>([]);
  #next = 0;
  #timers: Record<number, ReturnType<typeof setTimeout>> = {};

  add(kind: Notice["kind"], text: string, button?: Notice["button"]): number {
    const id = this.#next++;
    const kept = this.shown.filter((other) => other.text !== text && other.kind !== "confirmation");
    this.shown = [...kept, { id, kind, text, button }].slice(-MOST_SHOWN);
    if (kind === "confirmation") setTimeout(() => this.dismiss(id), button ? 2 * CONFIRMATION_MS : CONFIRMATION_MS);
    return id;
  }

  dismiss(id: number): void {
    this.shown = this.shown.filter((notice) => notice.id !== id);
  }

  /** Presses a button with this label, if one is on show. */
  press(label: string): void {
    const notice = this.shown.find(({ button }) => button?.label === label);
    notice?.button?.press();
    if (notice) this.dismiss(notice.id);
  }

  /** The user is at the window, so the time to read what is on show begins. */
  seen(): void {
    for (const notice of this.shown) {
      if (notice.kind === "news" || notice.kind === "problem") this.#timers[notice.id] ??= setTimeout(() => this.dismiss(notice.id), readingTime(notice));
    }
  }

  /** Keeps what is on show until it is seen again. */
  hold(): void {
    Object.values(this.#timers).forEach(clearTimeout);
    this.#timers = {};
  }
}

export const notices = new Notices();

/** Says what is being waited for, if work that has no place of its own takes a while. */
export async function meanwhile<T>(waiting: string, work: Promise<T>): Promise<T> {
  let notice: number | undefined;
  const timer = setTimeout(() => (notice = notices.add("wait", waiting)), PATIENCE_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (notice !== undefined) notices.dismiss(notice);
  }
}

/** Awaits work that has no place of its own for its outcome, and shows its confirmation or failure as a notice. */
export async function announce(work: Promise<unknown>): Promise<void> {
  try {
    const result = await work;
    if (typeof result === "string" && result) notices.add("confirmation", result);
  } catch (error) {
    notices.add("problem", explain(error));
  }
}
