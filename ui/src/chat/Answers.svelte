<!-- Ticks and buttons for the question that a reply leaves open. They stand for typing, and never for an approval's dialog. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import Checkbox from "../controls/Checkbox.svelte";
  import { unescaped } from "../lib/markdown";
  import type { Question } from "../protocol";
  import Markdown from "./Markdown.svelte";
  import { choiceLines } from "./questions";

  const { question, say }: { question: Question; say: (text: string) => void } = $props();
  /** The numbers of the changes that the user has unticked. */
  const dropped = new SvelteSet<number>();
  const numbers = $derived(question.changes.map((_, at) => at + 1));
  const ticked = $derived(numbers.filter((number) => !dropped.has(number)));

  function toggle(number: number) {
    if (!dropped.delete(number)) dropped.add(number);
  }

  function toggleAll() {
    if (dropped.size) dropped.clear();
    else numbers.forEach((number) => dropped.add(number));
  }
</script>

{#if question.changes.length}
  <ul class="card rows" aria-label="Proposed changes">
    {#each question.changes as { text }, at (at)}
      <li>
        <label class={["row", { muted: dropped.has(at + 1) }]}>
          <Checkbox label={unescaped(text)} checked={!dropped.has(at + 1)} onclick={() => toggle(at + 1)} />
          <div class="grow"><Markdown {text} /></div>
        </label>
      </li>
    {/each}
  </ul>
{/if}
{#if question.proposed.length || question.choices.length || question.answers.length}
  <div class="answers row wrap" role="group" aria-label="Your answer">
    {#if question.proposed.length}
      {#if dropped.size}
        <button class="button primary" disabled={!ticked.length} onclick={() => say(`Only ${ticked.join(", ")}`)}>Yes, {ticked.length} of {numbers.length}</button>
      {:else}
        <button class="button primary" onclick={() => say("Yes")}>Yes</button>
      {/if}
      <button class="button" onclick={() => say("No")}>No</button>
      {#if numbers.length > 3}<button class="button quiet" onclick={toggleAll}>{dropped.size ? "Tick all" : "Untick all"}</button>{/if}
    {:else}
      {#each choiceLines(question) as line, at (at)}
        <button class="button choice" onclick={() => say(`${at + 1}`)}><span class="tag">{at + 1}</span>{unescaped(line)}</button>
      {/each}
      {#each question.answers as answer (answer)}<button class="button" onclick={() => say(answer)}>{answer}</button>{/each}
    {/if}
  </div>
{/if}

<style>
  ul { --text-read: var(--text-md); }
  li { padding: 0; }
  label { padding: var(--s2) var(--s3); cursor: pointer; }
  /* The pointer rests on a line that has just been unticked, which must not look ticked still. */
  label :global([aria-checked="false"]:hover) { color: transparent; }
  .answers { margin-bottom: var(--s1); }
  .choice { justify-content: flex-start; width: 100%; gap: 10px; padding-block: 6px; font-weight: 400; white-space: normal; }
  .button { min-width: 3.5rem; }
</style>
