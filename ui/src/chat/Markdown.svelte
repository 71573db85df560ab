<script lang="ts">
  /* eslint-disable svelte/no-at-html-tags -- every block was sanitized or escaped by lib/markdown */
  import CopyButton from "../controls/CopyButton.svelte";
  import { markdownRenderer } from "../lib/markdown";
  import { scrollable } from "../lib/scroll";
  import Chart from "./Chart.svelte";

  const { text }: { text: string } = $props();
  const render = markdownRenderer();
  const blocks = $derived(render(text));
</script>

<div class="prose" dir="auto">
  {#each blocks as block, index (index)}
    {#if block.kind === "code"}
      <div class="card">
        <div class="head row muted"><span class="grow clip">{block.language}</span><CopyButton text={block.code} label="Copy code" /></div>
        <pre {@attach scrollable}><code>{@html block.html}</code></pre>
      </div>
    {:else if block.kind === "table" && block.chart}
      <Chart chart={block.chart} />
    {:else if block.kind === "table"}
      <div class="table" {@attach scrollable}>{@html block.html}</div>
    {:else}
      {@html block.html}
    {/if}
  {/each}
</div>

<style>
  .head { padding: 2px var(--s1) 2px var(--s4); border-bottom: 1px solid var(--line); font-size: var(--text-xs); }
</style>
