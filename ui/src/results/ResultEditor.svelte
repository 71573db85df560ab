<script lang="ts">
  import Problem from "../controls/Problem.svelte";
  import type { Editing } from "../state/editing.svelte";

  const { editing }: { editing: Editing } = $props();

  function begin(box: HTMLTextAreaElement) {
    box.setSelectionRange(0, 0);
    box.focus();
  }
</script>

{#if editing.problem}<div><Problem text="Your changes aren't saved yet. {editing.problem}" retry={() => editing.save()} /></div>{/if}
<textarea class="grow" dir="auto" aria-label="Text, in Markdown" bind:value={editing.text} oninput={() => editing.saveSoon()} onblur={() => editing.save()} {@attach begin}></textarea>

<style>
  div { padding: var(--s2) var(--s4) 0; }
  textarea { min-height: 0; margin: 0; padding: var(--s4) var(--s5); border: 0; outline: none; background: none; font-size: var(--text-read); line-height: 1.62; resize: none; }
  textarea:focus { box-shadow: inset 3px 0 var(--accent); }
</style>
