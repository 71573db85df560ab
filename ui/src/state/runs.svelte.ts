import { SvelteMap } from "svelte/reactivity";
import type { ConversationId, Event, Run, RunId, StepId } from "../protocol";

type RunEvent = Extract<Event, { run: unknown }>;

/** A run as its events have told it, with the text that is still arriving. */
export class LiveRun {
  run: Run;
  streamed = $state("");
  progress = $state("");
  readonly stepText = new SvelteMap<StepId, string>();
  /** When an event last changed `run`, on the clock of `Runs.mark`. */
  heard = 0;

  constructor(run: Run) {
    this.run = $state.raw(run);
  }

  get ended(): boolean {
    return this.run.status !== "running" && this.run.status !== "waiting";
  }

  get reply(): string {
    return this.run.status === "running" ? this.streamed : this.run.reply || this.streamed;
  }

  update(run: Run): void {
    // A step that is to be done again takes back its text, and the reply that came of it.
    const begun = this.run.steps.filter(({ status }) => status !== "pending").map(({ id }) => id);
    for (const { id } of run.steps.filter(({ id, status }) => status === "pending" && begun.includes(id))) {
      this.stepText.delete(id);
      this.streamed = "";
    }
    // What a step was doing is over once others have taken its place.
    if (this.run.steps.some((old, at) => run.steps[at]?.id !== old.id)) this.progress = "";
    this.run = run;
    if (!this.ended) return;
    [this.streamed, this.progress] = ["", ""];
    this.stepText.clear();
  }

  apply(event: RunEvent): void {
    switch (event.type) {
      case "run":
        return this.update(event.run);
      case "step": {
        const { step, seconds_left } = event;
        const at = this.run.steps.findIndex(({ id }) => id === step.id);
        // News of the reading can come after the steps that replaced it.
        if (at < 0 && step.spec.task.kind === "understand") return;
        const steps = at < 0 ? [...this.run.steps, step] : this.run.steps.with(at, step);
        this.run = { ...this.run, steps, seconds_left };
        this.progress = "";
        if (step.finished) this.stepText.delete(step.id);
        break;
      }
      case "step_text":
        this.stepText.set(event.step, (this.stepText.get(event.step) ?? "") + event.text);
        this.progress = "";
        break;
      case "step_restart":
        this.stepText.delete(event.step);
        break;
      case "reply_text":
        [this.streamed, this.progress] = [this.streamed + event.text, ""];
        break;
      case "reply_restart":
        this.streamed = "";
        break;
      case "progress":
        this.progress = event.text;
    }
  }
}

/** The runs on show and those under way. */
export class Runs {
  readonly #all = new SvelteMap<RunId, LiveRun>();
  #clock = 0;

  get(id: RunId | null): LiveRun | undefined {
    return id === null ? undefined : this.#all.get(id);
  }

  /** The runs of a conversation that are working now, oldest first. */
  running(conversation: ConversationId | undefined): LiveRun[] {
    return [...this.#all.values()].filter(({ run }) => run.conversation === conversation && run.status === "running");
  }

  /** Take a mark before asking for runs, and pass it to `adopt` with the answer. */
  mark(): number {
    return this.#clock;
  }

  /** Takes in runs from a command's reply. What events have said since `mark` is newer, and stays. */
  adopt(snapshots: Run[], mark: number): void {
    for (const run of snapshots) {
      const live = this.#all.get(run.id);
      if (!live) this.#all.set(run.id, new LiveRun(run));
      else if (live.heard <= mark) live.update(run);
    }
  }

  apply(event: RunEvent): void {
    if (event.type === "run" && !this.#all.has(event.run.id)) this.#all.set(event.run.id, new LiveRun(event.run));
    const live = this.#all.get(event.type === "run" ? event.run.id : event.run);
    live?.apply(event);
    if (live && (event.type === "run" || event.type === "step")) live.heard = ++this.#clock;
  }

  /** Lets go of the ended runs of all conversations but one. */
  keepOnly(conversation: ConversationId | undefined): void {
    for (const [id, live] of this.#all) if (live.ended && live.run.conversation !== conversation) this.#all.delete(id);
  }
}

export const runs = new Runs();
