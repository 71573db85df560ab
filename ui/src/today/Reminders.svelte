<script lang="ts">
  import Loaded from "../controls/Loaded.svelte";
  import Section from "../controls/Section.svelte";
  import { send } from "../lib/backend";
  import { Query } from "../state/query.svelte";
  import AddRow from "./AddRow.svelte";
  import { edit, reminderTime } from "./edits";
  import ReminderRow from "./ReminderRow.svelte";

  const query = new Query(["today"], () => send("ListReminders", {}));
</script>

<Section title="Reminders">
  <Loaded {query} waiting="Loading reminders…">
    {#snippet children(reminders)}
      <div class="card rows">
        {#each reminders as reminder (reminder.id)}
          <ReminderRow {reminder} />
        {:else}
          <p class="muted">Reminders, timers and scheduled requests will appear here.</p>
        {/each}
        <AddRow label="Add a reminder" whenLabel="When to remind you" add={async (text, when) => edit("reminders.add", { text, ...(await reminderTime(when)) })} />
      </div>
    {/snippet}
  </Loaded>
</Section>
