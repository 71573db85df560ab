<script lang="ts">
  import { BookHeart, Cloud, Laptop, RotateCcw } from "@lucide/svelte";
  import CopyButton from "../controls/CopyButton.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { count, money } from "../lib/format";
  import type { Run } from "../protocol";
  import { app } from "../state/app.svelte";
  import AloudButton from "../voice/AloudButton.svelte";

  const { run, text, retry }: { run?: Run; text: string; retry?: () => void } = $props();
  let showMemories = $state(false);
</script>

<footer class="row wrap muted">
  <span class="tools">
    {#if text}<CopyButton {text} label="Copy reply" /><AloudButton key={run?.id ?? text} {text} />{/if}
    {#if retry}<IconButton icon={RotateCcw} label="Try again" onclick={retry} />{/if}
  </span>
  {#if run}
    {#if run.status === "stopped"}<span class="tag">Stopped</span>{/if}
    <span class="note">
      {#if run.placements.includes("cloud") || run.cost_usd > 0}
        <Cloud size={13} />{run.placements.includes("local") ? "This computer and the cloud" : "In the cloud"} · {money(run.cost_usd)}
      {:else}
        <Laptop size={13} />On this computer
      {/if}
    </span>
    {#if run.memories.length}
      <button class="note" aria-expanded={showMemories} onclick={() => (showMemories = !showMemories)}>
        <BookHeart size={13} />Used {count(run.memories.length, "memory", "memories")}
      </button>
    {/if}
  {/if}
</footer>
{#if run && showMemories}
  <ul class="card rows small" aria-label="Memories used">
    {#each run.memories as memory (memory.id)}
      <li class="row"><span class="grow">{memory.text}</span><button class="link" onclick={() => (app.page = "memory")}>Open Memory</button></li>
    {/each}
  </ul>
{/if}

<style>
  footer { gap: 0 var(--s3); margin-top: -6px; font-size: var(--text-xs); }
  .tools { display: flex; margin-inline: -6px; }
  .note { display: inline-flex; align-items: center; gap: 5px; min-height: 24px; }
  button.note:hover { color: var(--text); }
</style>
