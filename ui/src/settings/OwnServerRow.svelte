<script lang="ts">
  import Switch from "../controls/Switch.svelte";
  import { send } from "../lib/backend";
  import { Query } from "../state/query.svelte";
  import { Task } from "../state/task.svelte";
  import Row from "./Row.svelte";

  const label = "This server runs its models here";
  const server = new Query(["settings"], () => send("GetOwnServer", {}));
  const task = new Task();
  const toggle = () => task.run(() => send("DeclareOwnServer", { is_local: !server.value?.is_local }));
</script>

{#if server.value}
  <Row {label} about="Then it needs no price or budget, and sees your private things. Leave it off for a relay. Ollama’s cloud models always count as the cloud." {task}>
    <Switch on={server.value.is_local} aria-label={label} onclick={toggle} />
  </Row>
{/if}
