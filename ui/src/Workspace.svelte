<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import ActivityPage from "./activity/ActivityPage.svelte";
  import CalendarPage from "./calendar/CalendarPage.svelte";
  import EventDialogs from "./calendar/EventDialogs.svelte";
  import ChatPage from "./chat/ChatPage.svelte";
  import { isComposing } from "./lib/keys";
  import MemoryPage from "./memory/MemoryPage.svelte";
  import NotesPage from "./notes/NotesPage.svelte";
  import Search from "./search/Search.svelte";
  import SettingsPage from "./settings/SettingsPage.svelte";
  import { zoom } from "./settings/zoom";
  import Sidebar from "./sidebar/Sidebar.svelte";
  import { app } from "./state/app.svelte";
  import { announce, notices } from "./state/notices.svelte";
  import TodayPage from "./today/TodayPage.svelte";

  const PAGES = { today: TodayPage, calendar: CalendarPage, notes: NotesPage, memory: MemoryPage, activity: ActivityPage, settings: SettingsPage };
  const narrow = new MediaQuery("max-width: 1099px");
  /** With no room for all three, the sidebar gives way to a result. */
  const crowded = $derived(narrow.current && app.page === "chat" && app.chat.pane !== undefined);

  const shortcuts: Record<string, () => void> = {
    n: () => app.open(),
    k: () => (app.isSearching = true),
    ",": () => app.show("settings"),
    "+": () => void announce(zoom(1)),
    "=": () => void announce(zoom(1)),
    "-": () => void announce(zoom(-1)),
    "0": () => void announce(app.set("app.zoom", 100)),
  };

  function onkeydown(event: KeyboardEvent) {
    if (event.defaultPrevented || isComposing(event) || document.querySelector("dialog[open]")) return;
    const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey && shortcuts[event.key.toLowerCase()];
    const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !document.activeElement?.matches("input, textarea, [contenteditable]");
    if (isUndo) notices.press("Undo");
    else if (shortcut) {
      event.preventDefault();
      // A field saves when it is left, and one that just vanishes never hears of that.
      if (app.page !== "chat" && "n,".includes(event.key.toLowerCase()) && document.activeElement instanceof HTMLElement) document.activeElement.blur();
      shortcut();
    } else if (event.key === "Escape" && app.page === "chat") {
      void announce(app.chat.stop());
    }
  }
</script>

<svelte:window {onkeydown} onfocus={() => app.catchUp()} />

<div class={["workspace", { crowded }]}>
  <Sidebar />
  <main>
    {#if app.page === "chat"}
      {#key app.chat}<ChatPage chat={app.chat} />{/key}
    {:else}
      {const Page = $derived(PAGES[app.page])}
      <Page />
    {/if}
  </main>
</div>
<EventDialogs />
{#if app.isSearching}<Search onclose={() => (app.isSearching = false)} />{/if}

<style>
  .workspace { display: grid; grid-template: 100% / var(--sidebar) minmax(0, 1fr); height: 100%; }
  .crowded { grid-template-columns: 100%; }
  .crowded > :global(nav) { display: none; }
  main { position: relative; display: flex; flex-direction: column; container-type: inline-size; }
</style>
