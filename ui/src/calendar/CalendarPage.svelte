<script lang="ts">
  import { ChevronLeft, ChevronRight, Download, Ellipsis, Plus, Rss, Upload } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Menu from "../controls/Menu.svelte";
  import Modal from "../controls/Modal.svelte";
  import Problem from "../controls/Problem.svelte";
  import Segments from "../controls/Segments.svelte";
  import { send } from "../lib/backend";
  import { parse, plainDate } from "../lib/format";
  import type { ReminderId } from "../protocol";
  import { app } from "../state/app.svelte";
  import { announce } from "../state/notices.svelte";
  import { Query } from "../state/query.svelte";
  import ReminderRow from "../things/ReminderRow.svelte";
  import { daysOf, firstWeekday, turned } from "./days";
  import { exportCalendar, importCalendar } from "./files";
  import Grid from "./Grid.svelte";
  import { calendar } from "./view.svelte";

  const first = firstWeekday(app.installation?.locale ?? "");
  const long = new Intl.DateTimeFormat("en-US", { month: "long", year: "numeric" });
  const short = new Intl.DateTimeFormat("en-US", { month: "short", year: "numeric" });
  const choices = [
    { label: "Subscribe to a calendar…", icon: Rss, choose: () => app.openSettings("connections", "Subscribe to a calendar") },
    { label: "Import a calendar file…", icon: Upload, choose: () => announce(importCalendar()) },
    { label: "Export the calendar…", icon: Download, choose: () => announce(exportCalendar()) },
  ];
  let anchor = $state<HTMLElement>();
  let opened = $state<ReminderId>();

  const day = $derived(calendar.day);
  // The days and their events change in one step, so that the grid is drawn once.
  const query = new Query(["today"], async () => {
    const shown = { view: calendar.view, day };
    const days = daysOf(shown.view, shown.day, first);
    const [events, reminders] = await Promise.all([send("ListEvents", days), send("ListRemindersOn", days)]);
    return { ...shown, events, reminders };
  });
  const title = $derived.by(() => {
    const { from, to } = daysOf(calendar.view, day, first);
    const last = plainDate(parse(to), -1);
    return calendar.view === "month" || from.slice(0, 7) === last.slice(0, 7) ? long.format(parse(day)) : short.formatRange(parse(from), parse(last));
  });
  const behind = new Query(["today"], async () => (await send("ListSubscriptions", {})).filter(({ problem }) => problem));
  const reminder = new Query(["today"], async () => (opened ? (await send("ListReminders", {})).find(({ id }) => id === opened) : undefined));

  const turn = (by: number) => (calendar.chosen = turned(calendar.view, day, by));
  const KEYS: Partial<Record<string, () => unknown>> = {
    ArrowLeft: () => turn(-1),
    ArrowRight: () => turn(1),
    t: () => (calendar.chosen = undefined),
    d: () => (calendar.view = "day"),
    w: () => (calendar.view = "week"),
    m: () => (calendar.view = "month"),
    n: () => calendar.add(),
  };

  function onkeydown(event: KeyboardEvent) {
    const act = KEYS[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]") || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    act();
  }
</script>

<svelte:window {onkeydown} />

<header class="row">
  <h1 class="grow clip" aria-live="polite">{title}</h1>
  <div class="turn">
    <IconButton icon={ChevronLeft} label="Previous {calendar.view}" onclick={() => turn(-1)} />
    <button class="button quiet" aria-label="Go to today" onclick={() => (calendar.chosen = undefined)}>Today</button>
    <IconButton icon={ChevronRight} label="Next {calendar.view}" onclick={() => turn(1)} />
  </div>
  <div class="views"><Segments label="View" options={{ day: "Day", week: "Week", month: "Month" }} value={calendar.view} onchange={(view) => (calendar.view = view)} /></div>
  <button class="button primary" aria-label="New event" title="New event (N)" onclick={() => calendar.add()}><Plus size={15} /><span>New event</span></button>
  <IconButton icon={Ellipsis} label="More for the calendar" aria-haspopup="menu" onclick={(event) => (anchor = event.currentTarget)} />
</header>
{#if query.problem}<div class="problem"><Problem text={query.problem} retry={() => query.refresh()} /></div>{/if}
{#each behind.value ?? [] as { id, name, problem } (id)}
  <div class="problem"><Problem text="“{name}” may be out of date. {problem}" retry={() => announce(send("RefreshSubscription", { id }))} /></div>
{/each}
{#if query.value}<Grid {...query.value} {first} openReminder={({ id }) => (opened = id)} />{/if}
{#if anchor}<Menu {anchor} {choices} onclose={() => (anchor = undefined)} />{/if}
{#if opened && reminder.value?.id === opened}
  <Modal title="Reminder" onclose={() => (opened = undefined)}><div class="card"><ReminderRow reminder={reminder.value} dated /></div></Modal>
{/if}

<style>
  header { flex: none; height: 56px; padding: 0 var(--s3) 0 var(--s5); }
  h1 { font-size: 1.25rem; line-height: 1.6; }
  .turn { display: flex; align-items: center; }
  .turn .button { padding-inline: var(--s2); }
  .views { display: flex; }
  .problem { padding: 0 var(--s4) var(--s2); }
  @container (max-width: 680px) {
    header { gap: var(--s1); padding-left: var(--s4); }
    h1 { font-size: var(--text-read); }
    .primary { padding-inline: var(--s2); }
    .primary span { display: none; }
    .views :global(button) { min-width: 0; }
  }
</style>
