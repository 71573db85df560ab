import { explain, send } from "../lib/backend";
import type { ResultId, VersionId } from "../protocol";

/** What is typed is stored within this time. */
const SAVE_MS = 600;

/** One sitting at a result's text. It saves as the user types, all into one new version, and outlasts its pane. */
export class Editing {
  text = $state("");
  problem = $state<string>();
  #stored = $state("");
  #version = $state<VersionId | null>(null);
  #timer?: ReturnType<typeof setTimeout>;
  #saving = Promise.resolve();

  constructor(
    readonly result: ResultId,
    text: string,
  ) {
    [this.text, this.#stored] = [text, text];
  }

  /** A blank text is not stored: it has nothing to lose. */
  get isUnsaved(): boolean {
    return this.text !== this.#stored && this.text.trim() !== "";
  }

  get hasSaved(): boolean {
    return this.#version !== null;
  }

  saveSoon(): void {
    this.#timer ??= setTimeout(() => void this.save(), SAVE_MS);
  }

  /** Stores the text, after any save that is under way. A failure becomes the `problem`. */
  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#saving = this.#saving.then(() => this.#store()));
  }

  async #store(): Promise<void> {
    const { result, text } = this;
    try {
      if (this.isUnsaved) [this.#version, this.#stored] = [await send("EditResult", { result, text, replaces: this.#version }), text];
      this.problem = undefined;
    } catch (error) {
      this.problem = explain(error);
    }
  }
}
