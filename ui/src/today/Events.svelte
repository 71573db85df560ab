<script lang="ts">
  import { Download, Upload } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Loaded from "../controls/Loaded.svelte";
  import Section from "../controls/Section.svelte";
  import { pickDestination, pickFile, send } from "../lib/backend";
  import { day, grouped, plainDate } from "../lib/format";
  import type { Occurrence } from "../protocol";
  import { now } from "../state/clock";
  import { announce, meanwhile } from "../state/notices.svelte";
  import { Query } from "../state/query.svelte";
  import AddRow from "./AddRow.svelte";
  import { edit, eventTime } from "./edits";
  import EventRow from "./EventRow.svelte";

  const DAYS = 14;
  const from = $derived(plainDate(now()));
  const to = $derived(plainDate(now(), DAYS));
  const query = new Query(["today"], () => send("ListEvents", { from, to }));

  /** An event that began earlier and still goes on belongs to today. */
  const dayOf = ({ start }: Occurrence) => day(start.slice(0, 10) < from ? from : start, now());

  async function importFile() {
    const path = await pickFile("Import a calendar", ["ics"]);
    return path && meanwhile("Importing the calendar…", send("ImportCalendar", { path }));
  }

  async function exportFile() {
    const path = await pickDestination("Export the calendar", "Calendar.ics");
    if (!path) return;
    await meanwhile("Saving the calendar…", send("SaveCalendar", { path }));
    return "The calendar is saved.";
  }
</script>

<Section title="Coming up">
  {#snippet actions()}
    <IconButton icon={Upload} label="Import a calendar file" onclick={() => announce(importFile())} />
    <IconButton icon={Download} label="Export the calendar" onclick={() => announce(exportFile())} />
  {/snippet}
  <Loaded {query} waiting="Loading the calendar…">
    {#snippet children(events)}
      <div class="card rows">
        {#each grouped(events, dayOf) as { heading, items }, index (index)}
          <div class="day">
            <h3 class="muted">{heading}</h3>
            <ul>{#each items as event, index (`${event.id} ${index}`)}<EventRow {event} />{/each}</ul>
          </div>
        {:else}
          <p class="muted">Events in the next two weeks will appear here.</p>
        {/each}
        <AddRow label="Add an event" whenLabel="When it starts" add={async (title, when) => edit("calendar.add", { title, ...(await eventTime(when)) })} />
      </div>
    {/snippet}
  </Loaded>
</Section>

<style>
  .day { display: grid; grid-template-columns: 6rem minmax(0, 1fr); padding-right: var(--s2); }
  h3 { padding-top: 2px; font-size: var(--text-sm); font-weight: 500; }
  ul { display: grid; grid-template-columns: 100%; gap: 10px; }
</style>
