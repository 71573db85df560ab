<script lang="ts">
  /* eslint-disable svelte/no-at-html-tags -- every cell was sanitized by lib/markdown */
  import type { Chart } from "../lib/markdown";

  const { chart }: { chart: Chart } = $props();
</script>

<!-- A screen reader gets the table of labels and amounts, which says all that the bars do. -->
<div class="table">
  <table>
    <thead><tr><th scope="col">{@html chart.head[0]}</th><th scope="col" class="end">{@html chart.head[1]}</th></tr></thead>
    <tbody>
      {#each chart.rows as { label, amount, bar }, index (index)}
        <tr>
          <th scope="row">{@html label}</th>
          <td>
            <span class="track" aria-hidden="true">
              <span class={["bar", { negative: bar.isNegative }]} style:margin-left="{bar.start}%" style:width="{bar.length}%"></span>
            </span>
            <span class="end" style:min-width="{chart.widest}ch">{@html amount}</span>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  tbody th { width: 32%; background: none; font-weight: 400; overflow-wrap: anywhere; }
  tbody :is(th, td) { padding-block: 5px; border: 0; }
  td { display: flex; align-items: center; gap: var(--s3); }
  table .end { text-align: end; font-variant-numeric: tabular-nums; white-space: nowrap; }
  .track { flex: 1; }
  .bar { display: block; min-width: 2px; height: 14px; border-radius: 3px; background: var(--accent); }
  .negative { background: var(--muted); }
  @media (forced-colors: active) { .bar { background: CanvasText; forced-color-adjust: none; } }
</style>
