<script lang="ts">
  import Loaded from "../controls/Loaded.svelte";
  import Section from "../controls/Section.svelte";
  import { send } from "../lib/backend";
  import { app } from "../state/app.svelte";
  import { Query } from "../state/query.svelte";
  import ChoiceRow from "./ChoiceRow.svelte";
  import CloudModels from "./CloudModels.svelte";
  import EmbedderRow from "./EmbedderRow.svelte";
  import Group from "./Group.svelte";
  import OwnServerRow from "./OwnServerRow.svelte";
  import SecretRow from "./SecretRow.svelte";
  import SpendingChart from "./SpendingChart.svelte";
  import SwitchRow from "./SwitchRow.svelte";
  import TextRow from "./TextRow.svelte";

  const spending = new Query(["settings", "activity"], () => send("GetSpending", {}));
</script>

<Section title="Budget" about="Only the cloud costs money. At a limit, Ember carries on with this computer’s model.">
  <Loaded query={spending} waiting="Adding up the month…">
    {#snippet children(month)}<SpendingChart {month} />{/snippet}
  </Loaded>
  <div class="card rows">
    <TextRow key="budget.monthly" kind="dollars" label="Limit for a month" placeholder="No limit" />
    <TextRow key="budget.per_task" kind="dollars" label="Limit for one request" placeholder="No limit" />
    <TextRow key="budget.alert_at" kind="dollars" label="Tell me when the month reaches" placeholder="Never" />
    <TextRow key="budget.confirm_above" kind="dollars" label="Ask first if a request may cost over" placeholder="Never" />
  </div>
</Section>
<Group title="Cloud model" about={app.settings.local_only ? "“Local only” is on, so only a server on this computer can be used." : "Optional: a stronger model for planning and hard steps."}>
  <ChoiceRow key="cloud.provider" label="Provider" options={{ anthropic: "Anthropic", openai: "OpenAI-compatible" }} />
  <TextRow key="cloud.url" label="Address" about="For Ollama, LM Studio or your own server. It ends in /v1." placeholder="The provider’s own" />
  <OwnServerRow />
  <SecretRow secret="api_key" label="API key" />
  <TextRow key="cloud.model" label="Model" about="Blank turns the cloud off." placeholder="None" />
  <CloudModels />
  <EmbedderRow />
  <TextRow key="cloud.input_price" kind="dollars" label="Price of input" about="For a million tokens." placeholder="List price" />
  <TextRow key="cloud.output_price" kind="dollars" label="Price of output" placeholder="List price" />
</Group>
<Group title="What goes to the cloud" about="What you type, Ember’s replies and your standing instructions are sent with a request.">
  <SwitchRow key="cloud.allow_private" label="Share private things" about="Your name and city, memories and earlier conversations, calendar, reminders, lists, notes, mail and files. Off, your name and city are left out, and steps that use the rest stay on this computer." />
  <SwitchRow key="cloud.conversation" label="Everyday talk too" about="In Balanced mode, simple replies also come from the cloud." />
  <SwitchRow key="local.prefer" label="Prefer this computer" about="In any mode, steps stay here unless their plan says otherwise." />
</Group>
