<script lang="ts">
  import { Check, CircleAlert, Info, Loader, X } from "@lucide/svelte";
  import Markdown from "../chat/Markdown.svelte";
  import { notices } from "../state/notices.svelte";
  import IconButton from "./IconButton.svelte";

  /** They are low on a page, whose own buttons are at its top, and in line in the bar, which has no room beside its text. */
  const { place }: { place: "high" | "low" | "inline" } = $props();
  const ICONS = { confirmation: Check, wait: Loader, news: Info, problem: CircleAlert };
  let list: HTMLElement;

  /** A notice under the pointer or with the focus is being read. */
  function attend({ target }: Event) {
    if (target instanceof Node && list.contains(target)) notices.hold();
    else notices.seen();
  }
</script>

<svelte:window onkeydown={attend} onpointerdown={attend} onpointermove={attend} onblur={() => notices.hold()} />

<aside bind:this={list} class={["stack", place]} aria-label="Notices" aria-live="polite">
  {#each notices.shown as { id, kind, text, button } (id)}
    {const Icon = $derived(ICONS[kind])}
    <div class={["notice card row", { bad: kind === "problem" }]}>
      <Icon size={16} class={kind === "wait" ? "spin" : ""} />
      <div class="grow">{#if kind === "confirmation"}<Markdown {text} />{:else}{text}{/if}</div>
      {#if button}<button class="link" onclick={() => [button.press(), notices.dismiss(id)]}>{button.label}</button>{/if}
      <IconButton icon={X} label="Dismiss" onclick={() => notices.dismiss(id)} />
    </div>
  {/each}
</aside>

<style>
  /* Below a conversation's header, whose buttons it would cover. */
  aside { --text-read: var(--text-md); position: fixed; z-index: 2; top: 52px; right: var(--s4); max-width: min(26rem, 60vw); }
  .low { top: auto; bottom: var(--s4); }
  .inline { position: static; max-width: none; }
  .inline .notice { margin: 0 var(--s3) var(--s2); box-shadow: none; }
  .notice { gap: 10px; padding: var(--s2) var(--s2) var(--s2) var(--s4); box-shadow: var(--shadow-raised); animation: appear var(--brief); }
</style>
