<!-- Keeps a reply's reading going, begins one where the settings ask for that, and stops it on Esc. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { cancels } from "../lib/keys";
  import { app } from "../state/app.svelte";
  import { runs } from "../state/runs.svelte";
  import { aloud } from "./aloud.svelte";

  $effect(() => aloud.advance());

  $effect(() => {
    const run = app.chat.asked;
    untrack(() => {
      const live = runs.get(run ?? null);
      aloud.stop();
      if (!live || !app.settings.speech.read_aloud) return;
      aloud.read(live.run.id, () => (live.run.status === "stopped" ? { text: "", isWhole: true } : { text: live.reply, isWhole: live.ended }));
    });
  });

  function onkeydowncapture(event: KeyboardEvent) {
    if (!cancels(event) || aloud.key === undefined) return;
    event.preventDefault();
    aloud.stop();
  }
</script>

<svelte:window {onkeydowncapture} />
