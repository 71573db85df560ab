<!-- Shows that the microphone is on, and what became of what it took. -->
<script lang="ts">
  import { X } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Problem from "../controls/Problem.svelte";
  import Waiting from "../controls/Waiting.svelte";
  import { type Dictation, LEVELS } from "./dictation.svelte";

  const { dictation }: { dictation: Dictation } = $props();
  const levels = $derived([...Array<number>(LEVELS).fill(0), ...dictation.levels].slice(-LEVELS));
</script>

{#if dictation.problem}
  <Problem text={dictation.problem} />
{:else if dictation.phase !== "off"}
  <div class="status row small">
    {#if dictation.phase === "listening"}
      <span class="on row" role="status">Listening</span>
      <svg width={4 * LEVELS} height="20" aria-hidden="true">
        {#each levels as level, at (at)}
          {const height = $derived(2 + 18 * Math.sqrt(level))}
          <rect x={4 * at} y={10 - height / 2} width="2" {height} rx="1" />
        {/each}
      </svg>
      <span class="grow clip muted">Enter when you’re done</span>
    {:else}
      <div class="grow"><Waiting text="{dictation.doing}…" /></div>
    {/if}
    <IconButton icon={X} label="Cancel the dictation" title="Cancel (Esc)" onclick={() => dictation.cancel()} />
  </div>
{/if}

<style>
  .status { gap: var(--s3); padding-inline: var(--s4) var(--s2); }
  .on { color: var(--bad); font-weight: 500; }
  .on::before { width: 8px; height: 8px; border-radius: 50%; background: currentColor; content: ""; }
  rect { fill: var(--muted); }
</style>
