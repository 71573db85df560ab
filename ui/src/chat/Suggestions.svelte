<!-- The likely next steps after the latest reply. A click sends one as if it were typed. -->
<script lang="ts">
  import { send } from "../lib/backend";
  import type { RunId } from "../protocol";
  import { Query } from "../state/query.svelte";

  const { run, say }: { run: RunId; say: (text: string) => void } = $props();
  const suggestions = new Query(["ahead", "today", "settings"], () => send("ListSuggestions", { run }));
</script>

{#if suggestions.value?.length}
  <div class="row wrap" role="group" aria-label="Suggestions">
    {#each suggestions.value as text (text)}<button class="chip" onclick={() => say(text)}>{text}</button>{/each}
  </div>
{/if}

<style>
  .chip { padding-block: 3px; text-align: start; }
</style>
