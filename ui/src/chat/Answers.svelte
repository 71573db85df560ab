<!-- Buttons for the question that a reply leaves open. They stand for typing, and never for an approval's dialog. -->
<script lang="ts">
  import type { Run } from "../protocol";
  import { now } from "../state/clock";

  const { run, say }: { run: Run; say: (text: string) => void } = $props();
  /** After so many hours, Ember takes no message for the answer. */
  const OPEN_HOURS = 12;

  const open = $derived(run.status === "completed" && now().getTime() - Date.parse(run.started) < OPEN_HOURS * 3_600_000);
  /** Of several questions, the next message answers the first. */
  const question = $derived(run.steps.find(({ report }) => report.question)?.report.question);
  const answers = $derived(question?.proposed.length ? ["Yes", "No"] : (question?.choices.map((_, at) => `${at + 1}`) ?? []));
</script>

{#if open && answers.length}
  <div class="row wrap" role="group" aria-label="Your answer">
    {#each answers as answer (answer)}
      <button class={["button", { primary: answer === "Yes" }]} onclick={() => say(answer)}>{answer}</button>
    {/each}
  </div>
{/if}

<style>
  div { margin-bottom: var(--s1); }
  button { min-width: 3.5rem; }
</style>
