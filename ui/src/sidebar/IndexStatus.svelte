<script lang="ts">
  import { app } from "../state/app.svelte";
  import { Indexing } from "../state/indexing.svelte";
  import Status from "./Status.svelte";

  const index = new Indexing();
</script>

{#if index.stage}
  {const stage = $derived(index.stage)}
  <Status phase="preparing" title={stage.detail} onclick={() => app.openSettings("connections")}>
    {stage.title} {Math.floor((100 * stage.done) / stage.total)}%
  </Status>
{/if}
