<!-- How far Ember has read the folders, and the models that she searches them with, where those are missing. -->
<script lang="ts">
  import Meter from "../controls/Meter.svelte";
  import { searchable } from "../lib/indexing";
  import { app } from "../state/app.svelte";
  import { Indexing } from "../state/indexing.svelte";
  import ButtonRow from "./ButtonRow.svelte";
  import Download from "./Download.svelte";
  import { installFinder } from "./install";
  import Row from "./Row.svelte";

  const index = new Indexing();
</script>

{#if app.settings.folders.length && index.progress.value}
  {const stage = $derived(index.stage)}
  <Row label={stage ? `${stage.title}…` : "Up to date"} about="{searchable(index.progress.value)}{stage ? ' You can ask meanwhile, and this pauses while she answers.' : ''}">
    {#if stage}<span class="muted small figures">{stage.detail}</span>{/if}
    {#snippet below()}
      {#if stage}<Meter label={stage.title} done={stage.done} total={stage.total} />{/if}
    {/snippet}
  </Row>
{/if}
{#if index.hasFinder.value === false}
  <ButtonRow
    label="Search models"
    about="With these two small models, Ember finds what a document means, in any of her six languages, and not only its words. They are a download of 950 MB, once."
    button="Download"
    waiting="Downloading…"
    action={installFinder}
  />
  {#if app.model?.phase.type === "downloading"}<Download />{/if}
{/if}

<style>
  .figures { font-variant-numeric: tabular-nums; }
</style>
