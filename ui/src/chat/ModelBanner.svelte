<!-- Says so, above the message box, when there is no model to answer with, or a better one than is in use. -->
<script lang="ts">
  import { send } from "../lib/backend";
  import { bytes } from "../lib/format";
  import Download from "../settings/Download.svelte";
  import { app } from "../state/app.svelte";
  import { announce } from "../state/notices.svelte";
  import { Query } from "../state/query.svelte";

  const phase = $derived(app.model?.phase);
  const better = new Query(["models", "settings"], () => send("GetBetterModel", {}));
  const dismiss = () => announce(send("DismissBetterModel", {}));

  function seeModels() {
    dismiss();
    app.openSettings("models");
  }
</script>

{#if phase?.type === "downloading" || phase?.type === "preparing"}
  <div class="card"><Download /></div>
{:else if phase?.type === "failed" || (phase?.type === "missing" && !app.settings.cloud.model)}
  <div class="card row small">
    <p class="grow">
      {phase.type === "failed" ? phase.message : "Ember needs a model before she can answer."}
    </p>
    <button class="button" onclick={() => app.openSettings("models")}>Choose a model</button>
  </div>
{:else if better.value}
  <div class="card row small">
    <p class="grow">A better model fits this computer: {better.value.name}, a {bytes(better.value.download_bytes)} download.</p>
    <button class="button" onclick={seeModels}>See models</button>
    <button class="button quiet" onclick={dismiss}>Keep mine</button>
  </div>
{/if}

<style>
  .card { padding: var(--s2) var(--s3) var(--s2) var(--s4); }
</style>
