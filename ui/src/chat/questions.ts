import type { Question, Run } from "../protocol";

/** After so many hours, Ember takes no message for the answer. */
const OPEN_HOURS = 12;

/** The question that the next message answers. Of several, that is the first. */
export function openQuestion({ status, started, steps }: Run, now: Date): Question | undefined {
  const isOpen = status === "completed" && now.getTime() - Date.parse(started) < OPEN_HOURS * 3_600_000;
  return (isOpen && steps.find(({ report }) => report.question)?.report.question) || undefined;
}

/** A reply without the numbered lines that the ticks stand for. */
export function withoutChanges(reply: string, { changes }: Question): string {
  return reply.replace(changes.map(({ text }, at) => `${at + 1}. ${text}\n`).join(""), "");
}
