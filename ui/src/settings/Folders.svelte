<script lang="ts">
  import { pickFolder, send } from "../lib/backend";
  import { fileName } from "../lib/format";
  import { app } from "../state/app.svelte";
  import ButtonRow from "./ButtonRow.svelte";
  import ConnectionRow from "./ConnectionRow.svelte";
  import Group from "./Group.svelte";
  import IndexRows from "./IndexRows.svelte";

  const folders = $derived([...new Set(app.settings.folders)]);

  async function add() {
    const path = await pickFolder("Let Ember use a folder");
    if (path && !folders.includes(path)) await app.set("folders", [...folders, path]);
  }
</script>

<Group title="Folders">
  {#each folders as path (path)}
    <ConnectionRow
      label={fileName(path)}
      about={path}
      test={() => send("TestConnection", { connection: { type: "folder", path } })}
      remove={() => app.set("folders", folders.filter((other) => other !== path))}
    />
  {/each}
  <IndexRows />
  <ButtonRow label="Add a folder" about="Only in the folders that you add can Ember search and read, and create, rename and move files. She asks before she changes or deletes one. Removing a folder erases what she has read from it, in her replies too." button="Choose…" waiting="Waiting for your choice…" action={add} />
</Group>
