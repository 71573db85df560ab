import { explain, send } from "../lib/backend";
import type { Adding } from "../protocol";

/** How long typing pauses before the words are read. */
const PAUSE_MS = 450;
/** After so long, "in ten minutes" is another time. */
const FRESH_MS = 30_000;

/** What came of reading some words. With neither an `adding` nor a `problem`, they wait for Enter. */
interface Reading {
  text: string;
  time: number;
  adding?: Adding;
  problem?: string;
}

/** The words in Today's field, and how they were understood. The model reads one text at a time, and then the latest. */
export class Words {
  typed = $state("");
  isReading = $state(false);
  readonly text = $derived(this.typed.trim());
  #last = $state.raw<Reading>();
  #timer?: ReturnType<typeof setTimeout>;
  #queue = Promise.resolve();

  /** The reading of just these words. */
  get reading(): Reading | undefined {
    return this.#last?.text === this.text ? this.#last : undefined;
  }

  readSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#read(true), PAUSE_MS);
  }

  /** The reading that Enter acts on. One that differs from what the user was shown is shown first. */
  async settle(): Promise<Adding | undefined> {
    clearTimeout(this.#timer);
    const seen = this.reading;
    if (seen?.adding && Date.now() - seen.time < FRESH_MS) return seen.adding;
    await this.#read(false);
    return !seen || JSON.stringify(seen.adding?.lines) === JSON.stringify(this.reading?.adding?.lines) ? this.reading?.adding : undefined;
  }

  #read(isTyping: boolean): Promise<void> {
    return (this.#queue = this.#queue.then(async () => {
      const { text, reading } = this;
      if (!text || (reading?.adding && Date.now() - reading.time < FRESH_MS)) return;
      this.isReading = true;
      try {
        this.#last = { text, adding: (await send("PreviewAdding", { text, is_typing: isTyping })) ?? undefined, time: Date.now() };
      } catch (error) {
        this.#last = { text, problem: explain(error), time: Date.now() };
      }
      this.isReading = false;
    }));
  }
}

/** They outlast a visit to another page. */
export const words = new Words();
