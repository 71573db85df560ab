<!-- A line at the sidebar's foot: a dot in the colour of a phase, and a few words. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { ModelPhase } from "../protocol";

  const { phase, title, onclick, children }: { phase: ModelPhase["type"]; title: string; onclick: () => void; children: Snippet } = $props();
</script>

<button class="row muted" {title} {onclick}>
  <span class="dot {phase}"></span>
  <span class="clip">{@render children()}</span>
</button>

<style>
  button { width: 100%; height: 28px; margin-top: var(--s1); padding: 0 10px; border-radius: var(--radius-sm); font-size: var(--text-xs); }
  button:hover { background: var(--hover); }
  .dot { flex: none; width: 8px; height: 8px; margin: 0 5px 0 4px; border-radius: 50%; background: var(--line-strong); }
  .ready { background: var(--good); }
  .loading, .downloading, .preparing { background: var(--accent); }
  .failed { background: var(--bad); }
</style>
