import { explain } from "../lib/backend";
import { isStopped, voice } from "../lib/desktop";
import { notices } from "../state/notices.svelte";
import { sentencesOf } from "./sentences";

/** A reply as far as it has come. */
type Source = () => { text: string; isWhole: boolean };

interface Reading {
  key: string;
  source: Source;
  said: string[];
}

/** Reads one reply aloud, a sentence at a time. */
class Aloud {
  #reading = $state.raw<Reading>();
  /** The reading whose sentence is being said. */
  #saying = $state.raw<Reading>();

  /** What is being read. */
  get key(): string | undefined {
    return this.#reading?.key;
  }

  read(key: string, source: Source): void {
    this.stop();
    this.#reading = { key, source, said: [] };
  }

  stop(): void {
    if (this.#saying) void voice.hush();
    this.#reading = undefined;
  }

  /** For an effect. A reply that was written anew is taken up where it differs. */
  advance(): void {
    const reading = this.#reading;
    if (!reading || this.#saying) return;
    const { text, isWhole } = reading.source();
    const sentences = sentencesOf(text, isWhole);
    const next = sentences.findIndex((sentence, at) => sentence !== reading.said[at]);
    if (next >= 0) void this.#say(reading, next, sentences[next] ?? "", text);
    else if (isWhole) this.#reading = undefined;
  }

  async #say(reading: Reading, at: number, sentence: string, whole: string): Promise<void> {
    [this.#saying, reading.said[at]] = [reading, sentence];
    try {
      await voice.speak(sentence, whole);
    } catch (error) {
      if (this.#reading === reading) this.#reading = undefined;
      if (!isStopped(error)) notices.add("problem", explain(error));
    }
    this.#saying = undefined;
  }
}

export const aloud = new Aloud();
