import { mount } from "svelte";
import { expect, test } from "vitest";
import type { Run, Step } from "../protocol";
import { LiveRun } from "../state/runs.svelte";
import StepDetail from "./StepDetail.svelte";

test("a step lists its checks, and claims no confidence", () => {
  const checks = [{ attempt: 1, criterion: "At most 50 words", verdict: "passed", detail: "" }];
  const step = {
    id: "s",
    status: "completed",
    attempts: 1,
    result: "The moon is made of cheese.",
    spec: { title: "Write", description: "Write", task: { kind: "write" }, context: { inputWorkIds: [] } },
    report: { confidence: 1, checks, placements: [], handoffs: [], sources: [], caveats: [] },
  } as unknown as Step;
  mount(StepDetail, { target: document.body, props: { step, live: new LiveRun({ id: "r", steps: [step] } as Run) } });
  expect(document.body.textContent).toContain("At most 50 words");
  expect(document.body.textContent).not.toMatch(/%|confidence/);
});
