<script lang="ts">
  import Section from "../controls/Section.svelte";
  import { send } from "../lib/backend";
  import { AGENTS, entries, MODES } from "../lib/labels";
  import { app } from "../state/app.svelte";
  import { now } from "../state/clock";
  import { announce } from "../state/notices.svelte";
  import { Query } from "../state/query.svelte";
  import Group from "./Group.svelte";
  import SwitchRow from "./SwitchRow.svelte";
  import TextRow from "./TextRow.svelte";

  const mind = new Query(["settings"], () => (now(), send("GetMind", {})));
</script>

<Section title="Quality mode">
  <div class="modes">
    {#each entries(MODES) as [mode, { name, about }] (mode)}
      <button class="card" aria-pressed={mode === app.settings.mode} onclick={() => announce(app.set("mode", mode))}>
        <strong>{name}</strong><span class="muted small">{about}</span>
      </button>
    {/each}
  </div>
</Section>
<Group title="Bigger requests">
  <SwitchRow key="agents.enabled" onAt={false} label="Simple mode" about="Ember does everything directly, without splitting it among agents." />
  <TextRow key="agents.max_parallel" kind="number" label="Agents at once" about="More finish sooner together, and use more memory." />
</Group>
<Group title="Background agents" about="They always run on this computer, and give way when you write.">
  <SwitchRow key="background.enabled" label="Work between messages" />
  {#each entries(AGENTS) as [agent, { name, about }] (agent)}
    {const view = $derived(mind.value?.[agent])}
    <SwitchRow
      key={`background.${agent}`}
      label={name}
      {about}
      note={view?.enabled ? `${view.cpu_percent.toFixed(1)}% CPU` : undefined}
      disabled={!app.settings.background.enabled}
    />
  {/each}
  <SwitchRow
    key="background.speak_first"
    label="Speak first"
    about="A notification for what can’t wait for the brief, three times a day at most."
    disabled={!app.settings.background.enabled}
  />
</Group>

<style>
  .modes { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: var(--s2); }
  button { display: flex; flex-direction: column; align-items: flex-start; gap: 2px; padding: var(--s3) 14px; }
  button:hover { border-color: var(--line-strong); }
  button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
  strong { font-weight: 600; }
</style>
