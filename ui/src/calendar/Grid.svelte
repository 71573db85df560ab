<!-- A day, a week or a month. The component lays it out and follows the pointer; what is stored decides what it shows. -->
<script lang="ts">
  import { Calendar, DayGrid, Interaction, TimeGrid } from "@event-calendar/core";
  import { untrack } from "svelte";
  import { fullDay, isPlainDate, parse, plainDate, shortTime, span, timeOfDay } from "../lib/format";
  import type { Moment, Occurrence, Reminder } from "../protocol";
  import { now } from "../state/clock";
  import { edit } from "../state/edits";
  import { announce } from "../state/notices.svelte";
  import { changeEvent } from "./changes.svelte";
  import { fitted, type Span } from "./crowding";
  import { daysOf, topTime, type View, type Weekday } from "./days";
  import "./grid.css";
  import { calendar } from "./view.svelte";

  interface Props {
    view: View;
    day: string;
    first: Weekday;
    events: Occurrence[];
    reminders: Reminder[];
    openReminder: (reminder: Reminder) => void;
  }
  const { view, day, first, events, reminders, openReminder }: Props = $props();
  /** Nothing is drawn shorter than this, so that its title has room. */
  const LEAST_MS = 30 * 60_000;
  /** In a month, in pixels: the weekdays' names, a day's number, and an entry. */
  const HEIGHTS = { head: 30, date: 23, line: 19 };
  /** In a day or a week: all that is above the hours, and half an hour. */
  const HOURS = { head: 70, half: 24 };
  const plugins = [DayGrid, TimeGrid, Interaction];
  const weekday = new Intl.DateTimeFormat("en-US", { weekday: "short" });

  const thingOf = ({ extendedProps }: Calendar.Event) => extendedProps.thing as Occurrence | Reminder;
  const momentOf = (date: Date, allDay: boolean): Moment => (allDay ? plainDate(date) : date.toISOString());

  function block(thing: Occurrence | Reminder, at: number): Calendar.EventInput & Span {
    const isReminder = "due" in thing;
    const [start, end] = (isReminder ? [thing.due, thing.due] : [thing.start, thing.end]).map(parse) as [Date, Date];
    const midnight = parse(plainDate(start, 1)).getTime();
    return {
      id: `${thing.id} ${at}`,
      start,
      end: new Date(Math.max(end.getTime(), Math.min(start.getTime() + LEAST_MS, midnight))),
      allDay: !isReminder && isPlainDate(thing.start),
      startEditable: isReminder ? !thing.repeats : !thing.subscribed,
      durationEditable: !isReminder && !thing.subscribed,
      classNames: [isReminder ? "reminder" : thing.shared || thing.subscribed ? "other" : "own", end.getTime() - start.getTime() < 2 * LEAST_MS ? "short" : "long"],
      extendedProps: { thing },
    };
  }

  /** A move leaves the length to the tool, since a short event is drawn longer than it is. */
  async function store({ event, revert }: Calendar.EventDropInfo | Calendar.EventResizeInfo, isResized: boolean): Promise<void> {
    const [thing, start] = [thingOf(event), momentOf(event.start, event.allDay)];
    let isStored = false;
    try {
      if (!("due" in thing)) isStored = await changeEvent(thing, isResized ? { start, end: momentOf(event.end, event.allDay) } : { start });
      else if (!event.allDay) isStored = Boolean(await edit("reminders.move", { id: thing.id, due: start }));
    } finally {
      if (!isStored) revert();
    }
  }

  const handlers: Calendar.Options = {
    dateClick: ({ date, allDay }) => (allDay ? calendar.add(plainDate(date), plainDate(date, 1)) : calendar.add(date.toISOString())),
    select: ({ start, end, allDay }) => calendar.add(momentOf(start, allDay), momentOf(end, allDay)),
    eventClick: ({ event, jsEvent }) => {
      // The key that opens a form must not go on to submit it.
      jsEvent.preventDefault();
      const thing = thingOf(event);
      if (event.extendedProps.more) [calendar.chosen, calendar.view] = [plainDate(event.start), "day"];
      else if ("due" in thing) openReminder(thing);
      else void announce(calendar.open(thing));
    },
    eventDrop: (moved) => void announce(store(moved, false)),
    eventResize: (resized) => void announce(store(resized, true)),
    dayHeaderFormat: (date) => (view !== "month" ? `${weekday.format(date)} ${date.getDate()}` : weekday.format(date)),
    dayPopoverFormat: fullDay,
    slotLabelFormat: shortTime,
    eventTimeFormat: shortTime,
    headerToolbar: { start: "", center: "", end: "" },
  };
  let height = $state(0);
  const shownDays = $derived(daysOf(view, day, first));
  const weeks = $derived(Math.round((Date.parse(shownDays.to) - Date.parse(shownDays.from)) / (7 * 86_400_000)));
  const lines = $derived(Math.max(1, Math.floor(((height - HEIGHTS.head) / weeks - HEIGHTS.date) / HEIGHTS.line)));
  const isMeasured = $derived(height > 0);
  const { from, to } = $derived(shownDays);
  const starts = () => [...events.map(({ start }) => start), ...reminders.map(({ due }) => due)].filter((start) => !isPlainDate(start)).map(parse);
  /** Only other days move the hours: neither a change to an event nor the window's size does. */
  const scrollTime = $derived(topTime({ from, to }, isMeasured ? (untrack(() => height) - HOURS.head) / (2 * HOURS.half) : 24, untrack(starts), new Date()));
  const blocks = $derived.by(() => {
    // Entries that are there while the component starts are all drawn twice.
    if (!height) return [];
    const all = [...events, ...reminders].map(block);
    if (view !== "month") return all;
    const { shown, more } = fitted(all, lines, parse(shownDays.from), 7 * weeks);
    const rest = ([date, more]: [string, number]) => ({ id: date, start: `${date}T23:59:58`, end: `${date}T23:59:59`, editable: false, classNames: ["more"], extendedProps: { more } });
    return [...shown, ...[...more].map(rest)];
  });
  const options: Calendar.Options = $derived({
    ...handlers,
    view: { day: "timeGridDay", week: "timeGridWeek", month: "dayGridMonth" }[view],
    date: day,
    firstDay: first,
    events: blocks,
    locale: "en-US",
    height: "100%",
    allDayContent: "All day",
    dayMaxEvents: true,
    nowIndicator: true,
    selectable: true,
    slotEventOverlap: false,
    slotHeight: HOURS.half,
    snapDuration: "00:15",
    scrollTime,
  });

  /** The component's parts make no whole table for a screen reader. Each entry says its day and time instead. */
  function withoutTable(grid: HTMLElement) {
    const strip = () => {
      for (const part of grid.querySelectorAll("[role=table], [role=rowgroup], [role=row], [role=cell], [role=columnheader], aside, article, .ec-col-head > *")) {
        for (const name of ["aria-colindex", "aria-label"]) part.removeAttribute(name);
        if (part.getAttribute("role") !== "button") part.setAttribute("role", "none");
      }
      // It scrolls, so the keyboard must reach it.
      Object.assign(grid.querySelector(".ec-main") ?? {}, { tabIndex: 0, ariaLabel: "Days" });
    };
    const observer = new MutationObserver(strip);
    observer.observe(grid, { childList: true, subtree: true });
    strip();
    return () => observer.disconnect();
  }
</script>

<div class="grid grow" bind:clientHeight={height} {@attach withoutTable}>
  <Calendar {plugins} {options}>
    {#snippet eventContent({ event, timeText })}
      {const { thing, more } = $derived(event.extendedProps as { thing?: Occurrence | Reminder; more?: number })}
      {const name = $derived(more ? `${more} more` : !thing ? "New event" : "due" in thing ? thing.text : thing.title)}
      <span class="name" dir="auto" title={name}>{name}</span>
      {#if !event.allDay && !more}<span class="time" aria-hidden="true">{timeText}{#if thing && "location" in thing && thing.location}<span class="place">&nbsp;· {thing.location}</span>{/if}</span>{/if}
      {#if thing}
        <span class="unseen">, {"due" in thing ? `reminder, ${fullDay(parse(thing.due))}, ${timeOfDay(thing.due)}` : `${fullDay(parse(thing.start))}, ${span(thing, now())}`}</span>
      {:else if more}
        <span class="unseen">, {fullDay(event.start)}</span>
      {/if}
    {/snippet}
  </Calendar>
</div>
