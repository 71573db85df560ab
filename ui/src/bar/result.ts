import { unescaped } from "../lib/markdown";
import type { Run } from "../protocol";

/** The text that was asked for, without what Ember says about it. */
export function resultOf(run: Run, reply: string): string {
  const text = run.steps.reduce((text, { report }) => text.replace(report.remark ?? "", ""), reply).trim();
  // What a model wrote is copied as it is. Only code escapes the user's signs.
  return run.actions.length ? unescaped(text) : text;
}
