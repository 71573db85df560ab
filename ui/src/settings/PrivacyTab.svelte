<script lang="ts">
  import Meter from "../controls/Meter.svelte";
  import { pickDestination, pickFile, send } from "../lib/backend";
  import { plainDate } from "../lib/format";
  import { app } from "../state/app.svelte";
  import { now } from "../state/clock";
  import ButtonRow from "./ButtonRow.svelte";
  import Group from "./Group.svelte";
  import SwitchRow from "./SwitchRow.svelte";

  async function importData() {
    const path = await pickFile("Import", ["zip", "json", "jsonl"]);
    if (!path) return;
    app.importing = { done: 0, total: 0 };
    return send("ImportData", { path }).finally(() => (app.importing = undefined));
  }

  async function exportData() {
    const path = await pickDestination("Export everything", `Ember ${plainDate(now())}.zip`);
    if (!path) return;
    const caveats = await send("ExportData", { path });
    return [`Saved as ${path}.`, ...caveats].join(" ");
  }

  async function erase() {
    await send("EraseEverything", {});
    // The window's own copies go too.
    location.reload();
  }
</script>

<Group title="Privacy">
  <SwitchRow key="local_only" label="Local only" about="Nothing leaves this computer: no cloud, web, mail or shared calendar. Only a model download that you start gets through." />
</Group>
<Group title="Your data" about="It is all in one folder on this computer. Keys and passwords are in the system keychain.">
  <ButtonRow label="Import" about="An Ember archive, or your export from ChatGPT or Claude. Importing twice adds nothing." button="Choose…" waiting="Importing…" action={importData} />
  {#if app.importing}<div><Meter label="Importing" {...app.importing} /></div>{/if}
  <ButtonRow label="Export everything" about="One archive for Import to restore. Keys and passwords are left out, but for those in a note or an event, which it names." button="Export…" waiting="Writing the archive…" action={exportData} />
  <ButtonRow label="Erase everything" about="Conversations, memories, reminders and the rest. Downloaded models stay." button="Erase…" tone="danger" waiting="Waiting for your answer in the dialog…" action={erase} />
</Group>
