<!-- Asks, once for each model server on this computer, whether it runs its models here or passes requests on. -->
<script lang="ts">
  import { send } from "../lib/backend";
  import { app } from "../state/app.svelte";
  import { announce } from "../state/notices.svelte";
  import { Query } from "../state/query.svelte";

  const server = new Query(["settings"], () => send("GetOwnServer", {}));
  const answer = (is_local: boolean) => announce(send("DeclareOwnServer", { is_local }));
</script>

{#if server.value && !server.value.is_answered && app.settings.cloud.model}
  <div class="card row small">
    <p class="grow">Does {server.value.address} run its models on this computer? Until you say so, it counts as the cloud.</p>
    <button class="button" onclick={() => answer(true)}>It runs them here</button>
    <button class="button quiet" onclick={() => answer(false)}>It’s a relay</button>
  </div>
{/if}

<style>
  .card { padding: var(--s2) var(--s3) var(--s2) var(--s4); }
</style>
