<!-- One field for anything. It shows how the words were understood, and Enter adds just that. -->
<script lang="ts">
  import { CornerDownLeft, Plus } from "@lucide/svelte";
  import Outcome from "../controls/Outcome.svelte";
  import Waiting from "../controls/Waiting.svelte";
  import { send } from "../lib/backend";
  import { cancels } from "../lib/keys";
  import { unmarked } from "../lib/markdown";
  import type { Confirmation } from "../protocol";
  import { app } from "../state/app.svelte";
  import { confirm, edit } from "../state/edits";
  import { sought } from "../state/sought.svelte";
  import { Task } from "../state/task.svelte";
  import { words } from "./adding.svelte";

  const task = new Task();
  const adding = $derived(words.reading?.adding);

  async function add() {
    const [text, understood] = [words.text, await words.settle()];
    if (!understood || understood.question) return;
    const done: Confirmation[] = [];
    try {
      for (const call of understood.calls) done.push(await send("CallTool", { call }));
    } finally {
      if (done.length) confirm(done);
    }
    if (!done.length) await app.ask(text);
    if (words.text === text) words.typed = "";
  }

  async function addToDo() {
    await edit("lists.add", { list: "to-do", items: [words.text] });
    words.typed = "";
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void task.run(add);
  }

  function oninput() {
    task.problem = undefined;
    words.readSoon();
  }
</script>

<form class="card" {onsubmit} {@attach sought("adding")}>
  <div class="row">
    <Plus size={18} />
    <input
      bind:value={words.typed}
      class="grow"
      dir="auto"
      aria-label="Add anything"
      aria-describedby="understood"
      placeholder="Add anything: “Dentist on Friday at 3”, “We need lemons”"
      readonly={task.busy}
      {oninput}
      onkeydown={(event) => cancels(event) && (words.typed = "")}
    />
    {#if adding && !adding.question}<button class="button primary">{adding.calls.length ? "Add" : "Ask"}<CornerDownLeft size={13} /></button>{/if}
  </div>
  <div id="understood" class={["stack small", { shown: words.text }]} aria-live="polite">
    {#if task.problem}
      <Outcome {task} />
    {:else if adding?.calls.length}
      {#each adding.lines as line, at (at)}<p>{unmarked(line).replace(/^¿|\s*\?\s*$/g, "")}</p>{/each}
    {:else if adding?.question}
      <p class="muted">{unmarked(adding.question)} Add that to your words.</p>
    {:else if adding}
      <p class="muted">Enter asks Ember in a new chat. <button type="button" class="link" onclick={() => task.run(addToDo)}>Add it as a to-do</button></p>
    {:else if words.reading && !words.isReading}
      <p class="muted">{words.reading.problem ?? "Press Enter to see how Ember understands it."}</p>
    {:else if words.text}
      <Waiting text={app.model?.phase.type === "loading" ? "Waking the model…" : "Reading…"} />
    {/if}
  </div>
</form>

<style>
  form { box-shadow: var(--shadow); }
  form:focus-within { border-color: var(--accent); }
  .row { height: 46px; gap: var(--s3); padding: 0 7px 0 var(--s4); }
  .row > :global(svg) { color: var(--accent-text); }
  input { height: 100%; padding: 0; border: 0; outline: none; background: none; font-size: var(--text-read); text-overflow: ellipsis; }
  .shown { min-height: 36px; gap: var(--s1); padding: var(--s2) var(--s4) var(--s2) 46px; border-top: 1px solid var(--line); }
</style>
