<script lang="ts">
  import { AlarmClock, CalendarClock, Trash2 } from "@lucide/svelte";
  import Checkbox from "../controls/Checkbox.svelte";
  import Editable from "../controls/Editable.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { dayAndTime, timeOfDay } from "../lib/format";
  import type { Reminder } from "../protocol";
  import { now } from "../state/clock";
  import { edit, reminderTime } from "../state/edits";
  import { announce } from "../state/notices.svelte";
  import { sought } from "../state/sought.svelte";

  /** `dated` is for a place that doesn't say the day itself. */
  const { reminder, dated = false }: { reminder: Reminder; dated?: boolean } = $props();
  const SNOOZE_MINUTES = 10;
  const { id, text, due, repeats, kind, done } = $derived(reminder);
  // From `reminder` and not `due`: it is read again as it rings, and the clock may not tick for a while.
  const overdue = $derived(!done && (reminder.missed !== null || Date.parse(reminder.due) < now().getTime()));
</script>

<div class="reminder row hoverable" {@attach sought(id)}>
  {#if kind === "request" || (done && kind === "timer")}
    <CalendarClock size={19} />
  {:else}
    <Checkbox label="Done: {text}" checked={done} onclick={() => announce(edit("reminders.done", { id, done: !done }))} />
  {/if}
  <div class={["grow", { done }]}>
    <Editable label="Edit" {text} save={(text) => edit("reminders.move", { id, text })} />
    <div class={["when row wrap muted", { overdue }]}>
      <Editable label="Change the time" text={reminder.missed ? `Next: ${dayAndTime(due, now())}` : dated ? dayAndTime(due, now()) : timeOfDay(due)} prompt="Tomorrow at 5pm" save={async (when) => edit("reminders.move", { id, ...(await reminderTime(when, due)) })} />
      {#if overdue}<span class="tag accent">{reminder.missed ? `Rang: ${dayAndTime(reminder.missed, now())}` : "Due"}</span>{/if}
      {#if repeats}<span class="tag">{repeats}</span>{/if}
      {#if kind !== "reminder"}<span class="tag">{kind === "timer" ? "Timer" : "Ember will do this"}</span>{/if}
    </div>
  </div>
  <span class="tools on-hover">
    {#if overdue}
      <IconButton icon={AlarmClock} label="Snooze for {SNOOZE_MINUTES} minutes" onclick={() => announce(edit("reminders.move", { id, snooze_minutes: SNOOZE_MINUTES }))} />
    {/if}
    <IconButton icon={Trash2} label="Remove “{text}”" onclick={() => announce(edit("reminders.remove", { ids: [id] }))} />
  </span>
</div>

<style>
  .reminder { padding: 6px var(--s2) 6px var(--s4); }
  .done > :global(button) { color: var(--muted); text-decoration: line-through; }
  .reminder > :global(svg) { margin-right: var(--s1); color: var(--muted); }
  .when { gap: 0 var(--s2); font-size: var(--text-sm); }
  .overdue { color: var(--accent-text); }
  .tools { display: flex; }
</style>
