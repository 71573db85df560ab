<script lang="ts">
  import CopyButton from "../controls/CopyButton.svelte";
  import Problem from "../controls/Problem.svelte";
  import { server } from "../lib/desktop";
  import { Query } from "../state/query.svelte";
  import ButtonRow from "./ButtonRow.svelte";
  import Group from "./Group.svelte";
  import Row from "./Row.svelte";
  import SwitchRow from "./SwitchRow.svelte";
  import TextRow from "./TextRow.svelte";

  const address = new Query(["settings"], server.status);
  const WAYS = { "/v1": "For programs that take an OpenAI address", "/mcp": "For other assistants (MCP)" };

  async function copy(renew: boolean) {
    await server.copyToken(renew);
    return renew ? "The new token is copied. The old one no longer works." : "Copied.";
  }
</script>

<Group title="Other programs" about="Only programs on this computer can connect, and only with the token. All that they ask for is in Activity, and none can approve anything.">
  <SwitchRow key="serve.enabled" label="Let other programs use Ember" />
  {#if address.problem}
    <div><Problem text={address.problem} /></div>
  {:else if address.value}
    {#each Object.entries(WAYS) as [path, label] (path)}
      <Row {label} about={address.value + path}><CopyButton text={address.value + path} label="Copy {address.value + path}" /></Row>
    {/each}
    <ButtonRow label="Token" about="Paste it where a program asks for an API key." button="Copy" waiting="Copying…" action={() => copy(false)} />
    <ButtonRow label="New token" about="Shuts out every program that has the old one." button="Renew" waiting="Renewing…" action={() => copy(true)} />
  {/if}
  <TextRow key="serve.port" kind="number" label="Port" />
</Group>
<Group title="What they may reach">
  <SwitchRow key="serve.models" label="The models" about="Writing, embedding and transcribing. They see nothing of yours." />
  <SwitchRow key="serve.assistant" label="Ember herself" about="A program talks to her as you do, with all that she knows and can read, whatever is set below." />
  <SwitchRow key="serve.reminders" label="Your reminders" about="To read and change." />
  <SwitchRow key="serve.calendar" label="Your calendar" about="To read and change." />
  <SwitchRow key="serve.lists" label="Your lists" about="To read and change." />
  <SwitchRow key="serve.notes" label="Your notes" about="To read and change." />
  <SwitchRow key="serve.memory" label="What she remembers" about="To search, with your past conversations." />
  <SwitchRow key="serve.documents" label="Your documents" about="To search, in the folders that you have added." />
</Group>
