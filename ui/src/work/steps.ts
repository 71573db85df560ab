import { unmarked } from "../lib/markdown";
import type { Run, Step } from "../protocol";

export function titleOf({ spec }: Step): string {
  return spec.title ?? spec.description;
}

export function isSettled({ status }: Step): boolean {
  return status !== "pending" && status !== "assigned" && status !== "inProgress" && status !== "waiting";
}

/** Whether a run is worth a work card. Reading a message, and what Ember only says, asks or takes back, is no work. */
export function isTeamWork({ steps, strategy, accepts_proposal }: Run): boolean {
  // Each of a proposal's changes has its line under the reply.
  if (accepts_proposal) return false;
  const working = steps.filter(({ spec }) => !["understand", "say", "ask", "undo"].includes(spec.task.kind));
  return working.length > 1 || strategy === "parallel" || strategy === "hybrid";
}

/** Seconds from a start to its finish, or to `now` while there is none. */
export function elapsed({ started, finished }: Run | Step, now: () => Date): number {
  return started ? Math.max(0, (finished ? Date.parse(finished) : now().getTime()) - Date.parse(started)) / 1000 : 0;
}

/** The end of a text that is arriving, as one line without Markdown's marks. */
export function tail(text: string): string {
  return unmarked(text.slice(-200));
}
