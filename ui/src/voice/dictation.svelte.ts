import { onDestroy } from "svelte";
import { explain } from "../lib/backend";
import { isStopped, microphone } from "../lib/desktop";
import type { Dictating } from "../protocol";
import { aloud } from "./aloud.svelte";

/** A press that lasts longer is a hold, and letting go ends the dictation. */
const HOLD_MS = 600;
/** How many of the latest levels are on show. */
export const LEVELS = 24;

/** One field's dictation. The microphone goes off with the component that made it. */
export class Dictation {
  phase = $state<"off" | "listening" | "working">("off");
  levels = $state.raw<number[]>([]);
  /** What happens after the microphone is off. */
  doing = $state("");
  problem = $state<string>();
  readonly #take: (words: string) => unknown;
  #pressed?: number;
  #turn = 0;

  constructor(take: (words: string) => unknown) {
    this.#take = take;
    onDestroy(() => this.cancel());
  }

  press(): void {
    this.#pressed = this.phase === "off" ? performance.now() : undefined;
    if (this.phase === "off") void this.#listen();
    else this.finish();
  }

  release(): void {
    if (this.#pressed !== undefined && performance.now() - this.#pressed > HOLD_MS) this.finish();
    this.#pressed = undefined;
  }

  finish(): void {
    if (this.phase === "listening") void microphone.stop();
  }

  cancel(): void {
    if (this.phase !== "off") void microphone.cancel();
    [this.phase, this.problem] = ["off", undefined];
    this.#turn++;
  }

  async #listen(): Promise<void> {
    const turn = ++this.#turn;
    [this.phase, this.levels, this.problem] = ["listening", [], undefined];
    aloud.stop();
    const words = await microphone.listen((news) => this.#hear(turn, news)).catch((error: unknown) => ({ error }));
    if (turn !== this.#turn) return;
    [this.phase, this.#turn] = ["off", turn + 1];
    if (typeof words !== "string") this.problem = isStopped(words.error) ? undefined : explain(words.error);
    else if (words) this.#take(words);
    else this.problem = "I heard no words. Try again, a little closer to the microphone.";
  }

  #hear(turn: number, news: Dictating): void {
    if (turn !== this.#turn) {
      // It was cancelled before the microphone had come on.
      if (this.phase === "off" && news.type === "listening") void microphone.cancel();
    } else if (news.type === "listening") {
      this.levels = [...this.levels, news.level].slice(-LEVELS);
    } else {
      [this.phase, this.doing] = ["working", news.text];
    }
  }
}
