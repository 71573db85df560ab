<script lang="ts">
  import { MODEL_PHASES } from "../lib/labels";
  import { app } from "../state/app.svelte";
  import Status from "./Status.svelte";

  const phase = $derived(app.model?.phase);
  const percent = $derived(phase && "total" in phase && phase.total ? ` ${Math.floor((100 * phase.done) / phase.total)}%` : "");
</script>

{#if app.model && phase}
  <Status phase={phase.type} title="The model on this computer" onclick={() => app.openSettings("models")}>
    {MODEL_PHASES[phase.type]}{percent}{app.model.name ? ` · ${app.model.name}` : ""}
  </Status>
{/if}
