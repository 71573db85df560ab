import { readable } from "../lib/markdown";

const segmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });

/** The sentences of a reply that can be said. The last one of a reply that is still being written may not be whole. */
export function sentencesOf(markdown: string, isWhole: boolean): string[] {
  const all = readable(markdown).flatMap((line) => [...segmenter.segment(line)].map(({ segment }) => segment.trim()));
  return all.slice(0, isWhole ? undefined : -1).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
