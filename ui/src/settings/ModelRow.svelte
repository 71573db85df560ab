<script lang="ts">
  import { Trash2 } from "@lucide/svelte";
  import Confirm from "../controls/Confirm.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { send } from "../lib/backend";
  import { bytes } from "../lib/format";
  import type { ModelEntry } from "../protocol";
  import { Task } from "../state/task.svelte";
  import { install } from "./install";
  import Row from "./Row.svelte";

  const { model, disabled }: { model: ModelEntry; disabled: boolean } = $props();
  const task = new Task();
  const verb = $derived(model.installed ? "Use" : "Download");
  const sizes = $derived(`${model.installed ? "Downloaded" : `${bytes(model.download_bytes)} download`} · ${bytes(model.memory_bytes)} of memory`);
  const abilities = $derived(
    [
      model.abilities.reads ? "Carries out errands in your own words." : "Asks before it carries out an errand in your own words.",
      model.abilities.plans && "Plans long work by itself.",
    ].filter(Boolean),
  );
  let removing = $state(false);
</script>

<Row label={model.name} tag={model.recommended ? "Best fit" : undefined} about={`${model.about}\n${abilities.join(" ")}\n${sizes}`} {task}>
  {#if model.installed}<IconButton icon={Trash2} label="Remove {model.name}" {disabled} onclick={() => (removing = true)} />{/if}
  {#if model.installed && model.selected}
    <span class="tag accent">In use</span>
  {:else if model.fits}
    <button class="button" aria-label="{verb} {model.name}" {disabled} onclick={() => task.run(() => install(model.id))}>{verb}</button>
  {:else}
    <span class="tag">Too large</span>
  {/if}
  {#if removing}
    <Confirm
      title="Remove {model.name}?"
      text="Its file is deleted from this computer. You can download it again."
      button="Remove"
      action={() => send("RemoveModel", { id: model.id })}
      onclose={() => (removing = false)}
    />
  {/if}
</Row>
