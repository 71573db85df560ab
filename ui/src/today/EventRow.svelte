<script lang="ts">
  import { Trash2 } from "@lucide/svelte";
  import Editable from "../controls/Editable.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { isPlainDate, timeOfDay } from "../lib/format";
  import type { Occurrence } from "../protocol";
  import { announce, meanwhile } from "../state/notices.svelte";
  import { edit, eventTime } from "./edits";

  const { event }: { event: Occurrence } = $props();
  const which = $derived({ id: event.id, occurrence: event.start });
  const allDay = $derived(isPlainDate(event.start));

  async function move(when: string) {
    await edit("calendar.move", { ...which, ...(await eventTime(when, event.start)) });
  }
</script>

<li class="row hoverable" data-thing={event.id}>
  <div class="grow">
    <Editable label="Rename" text={event.title} save={(title) => edit("calendar.move", { ...which, title })} />
    <div class="when row wrap muted small">
      <Editable label="Move" text={allDay ? "All day" : `${timeOfDay(event.start)} – ${timeOfDay(event.end)}`} prompt="Friday at 10am" save={move} />
      {#if event.location}<span class="clip">· {event.location}</span>{/if}
      {#if event.repeats}<span class="tag">Repeats</span>{/if}
      {#if event.shared}<span class="tag">Shared</span>{/if}
    </div>
  </div>
  <span class="on-hover"><IconButton icon={Trash2} label="Remove “{event.title}”" onclick={() => announce(meanwhile("Removing the event…", edit("calendar.remove", which)))} /></span>
</li>

<style>
  li { padding-left: var(--s3); border-left: 3px solid var(--accent); }
  .when { gap: 0 6px; }
</style>
