<script lang="ts">
  import { X } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { PLATFORM } from "../lib/keys";
  import { app } from "../state/app.svelte";
  import { Task } from "../state/task.svelte";
  import Row from "./Row.svelte";
  import { shortcutName, shortcutOf } from "./shortcut";

  const task = new Task();
  const shortcut = $derived(app.settings.app.shortcut);
  let listening = $state(false);

  const save = (keys: string) => task.run(() => app.set("app.shortcut", keys));

  function onkeydown(event: KeyboardEvent) {
    if (!listening || event.key === "Tab") return;
    event.preventDefault();
    const keys = shortcutOf(event);
    if (keys) void save(keys);
    if (keys || event.key === "Escape") listening = false;
  }
</script>

<Row label="Shortcut" about="Opens a small bar over whatever you are doing." {task}>
  <button class="button" title="Change the shortcut" onclick={() => (listening = true)} onblur={() => (listening = false)} {onkeydown}>
    {listening ? "Press the keys…" : shortcut ? shortcutName(shortcut, PLATFORM) : "Set a shortcut"}
  </button>
  {#if shortcut}<IconButton icon={X} label="Remove the shortcut" onclick={() => save("")} />{/if}
</Row>
