import { expect, test } from "vitest";
import type { Run, Step } from "../protocol";
import { Runs } from "./runs.svelte";

const run = (id: string, status: Run["status"], reply = "") => ({ id, status, reply, conversation: "c", steps: [] as Step[] }) as Run;

test("text streams into its own run, a restart voids it, and the stored reply replaces it", () => {
  const runs = new Runs();
  runs.adopt([run("a", "running"), run("b", "running")], runs.mark());
  runs.apply({ type: "reply_text", run: "a", text: "Draft" });
  runs.apply({ type: "reply_restart", run: "a" });
  runs.apply({ type: "reply_text", run: "a", text: "Hel" });
  runs.apply({ type: "reply_text", run: "a", text: "lo" });
  expect([runs.get("a")?.reply, runs.get("b")?.reply]).toEqual(["Hello", ""]);
  runs.apply({ type: "run", run: run("a", "completed", "Hello.") });
  expect(runs.get("a")?.reply).toBe("Hello.");
});

test("a retried step starts its text, and the reply, afresh", () => {
  const runs = new Runs();
  const at = (status: Step["status"]) => runs.apply({ type: "run", run: { ...run("a", "running"), steps: [{ id: "s", status } as Step] } });
  const write = (text: string) => (["step_text", "reply_text"] as const).forEach((type) => runs.apply({ type, run: "a", step: "s", text }));
  at("inProgress");
  write("First");
  at("pending");
  write("Second");
  expect([runs.get("a")?.reply, runs.get("a")?.stepText.get("s")]).toEqual(["Second", "Second"]);
});

test("a command's reply never undoes an event that overtook it", () => {
  const runs = new Runs();
  const mark = runs.mark();
  runs.apply({ type: "run", run: run("a", "completed") });
  runs.adopt([run("a", "running")], mark);
  expect(runs.running("c")).toEqual([]);
  runs.adopt([run("a", "running")], runs.mark());
  expect(runs.running("c")).toHaveLength(1);
});

test("leaving a conversation keeps the runs that are under way", () => {
  const runs = new Runs();
  runs.adopt([run("a", "running"), run("b", "completed")], runs.mark());
  runs.keepOnly("other");
  expect([runs.get("a")?.run.id, runs.get("b")]).toEqual(["a", undefined]);
});

test("the reading leaves nothing behind once other steps have replaced it", () => {
  const runs = new Runs();
  const step = (id: string) => ({ id, status: "inProgress", spec: { task: { kind: id } } }) as Step;
  runs.apply({ type: "run", run: { ...run("a", "running"), steps: [step("understand")] } });
  runs.apply({ type: "progress", run: "a", text: "Reading your message" });
  runs.apply({ type: "run", run: { ...run("a", "running"), steps: [step("reply")] } });
  runs.apply({ type: "step", run: "a", step: step("understand"), seconds_left: null });
  expect([runs.get("a")?.run.steps, runs.get("a")?.progress]).toEqual([[step("reply")], ""]);
});
