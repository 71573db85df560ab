<script lang="ts">
  import { ArrowRightLeft, ArrowUpRight, ChevronDown, Plug, ShieldCheck, Workflow, Zap } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { timeOfDay } from "../lib/format";
  import type { AuditEntry } from "../protocol";
  import ActionLine from "./ActionLine.svelte";

  const { entry }: { entry: AuditEntry } = $props();
  const ICONS = { action: Zap, approval: ShieldCheck, agent_start: Workflow, handoff: ArrowRightLeft, outward: ArrowUpRight, caller: Plug };
  const Icon = $derived(ICONS[entry.kind]);
  const isForProgram = $derived(entry.payload?.summary.startsWith("For another program: ") ?? false);
  /** Undoing has an entry of its own, which must not read as the action once more. */
  const undoes = $derived(entry.action?.status === "undone" && entry.payload?.summary !== entry.action.summary && !isForProgram);
  let open = $state(false);
</script>

<li class="stack">
  <div class="line row">
    <time class="muted" datetime={entry.time}>{timeOfDay(entry.time)}</time>
    {#if entry.kind === "action" && entry.action && entry.payload && !undoes}
      <ActionLine action={{ ...entry.action, summary: isForProgram ? entry.payload.summary : entry.action.summary }} />
    {:else}
      <Icon size={15} />
      <span class={["grow", { muted: !entry.payload }]}>{entry.payload?.summary ?? "Erased at your request"}</span>
      {#if entry.kind === "outward"}<span class="tag accent">Sent out</span>{/if}
    {/if}
    <span class={["more", { open }]}>
      {#if entry.payload?.detail}
        <IconButton icon={ChevronDown} label={entry.kind === "outward" ? "Exactly what was sent" : "Details"} aria-expanded={open} onclick={() => (open = !open)} />
      {/if}
    </span>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  {#if open}<pre class="exact" tabindex="0">{entry.payload?.detail}</pre>{/if}
</li>

<style>
  li { padding: 6px var(--s2) 6px var(--s4); }
  .line { gap: 10px; }
  .line > :global(svg) { color: var(--muted); }
  time { flex: none; width: 3.9rem; font-size: var(--text-xs); font-variant-numeric: tabular-nums; white-space: nowrap; }
  .more { flex: none; width: 28px; height: 28px; }
  .open { rotate: 180deg; }
  pre { margin: 0 var(--s2) 6px 0; }
</style>
