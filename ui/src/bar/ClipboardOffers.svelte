<!-- What Ember can do with a copied text. The clipboard is read only once one of them is chosen. -->
<script lang="ts">
  import { Clipboard } from "@lucide/svelte";
  import { tick } from "svelte";
  import { LANGUAGES } from "../lib/labels";

  const { choose }: { choose: (request: string) => void } = $props();
  let isTranslating = $state(false);
  let group: HTMLElement;

  async function show(languages: boolean) {
    isTranslating = languages;
    await tick();
    group.querySelector("button")?.focus();
  }
</script>

<div bind:this={group} class="row grow" role="group" aria-label="With the copied text">
  <span class="row muted"><Clipboard size={14} />{isTranslating ? "Into" : "With the copied text"}</span>
  {#if isTranslating}
    {#each Object.values(LANGUAGES) as language (language)}<button class="chip" onclick={() => choose(`Translate this text into ${language}`)}>{language}</button>{/each}
    <button class="link" onclick={() => show(false)}>Back</button>
  {:else}
    <button class="chip" onclick={() => choose("Write a reply to this message")}>Reply</button>
    <button class="chip" onclick={() => choose("Proofread this text")}>Proofread</button>
    <button class="chip" onclick={() => choose("Make this text shorter")}>Shorten</button>
    <button class="chip" onclick={() => show(true)}>Translate…</button>
    <button class="chip" onclick={() => choose("Add the dates in this text to my calendar")}>Take the dates</button>
  {/if}
</div>

<style>
  div { gap: 6px; padding-inline: var(--s2); white-space: nowrap; }
  span { gap: 6px; margin-right: var(--s1); }
</style>
