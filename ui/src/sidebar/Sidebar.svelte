<script lang="ts">
  import { Activity, BookHeart, Settings, SquarePen, Sun } from "@lucide/svelte";
  import Logo from "../controls/Logo.svelte";
  import SearchField from "../controls/SearchField.svelte";
  import { send } from "../lib/backend";
  import { MODIFIER } from "../lib/keys";
  import { app } from "../state/app.svelte";
  import { Query } from "../state/query.svelte";
  import Conversations from "./Conversations.svelte";
  import IndexStatus from "./IndexStatus.svelte";
  import ModelStatus from "./ModelStatus.svelte";
  import SearchResults from "./SearchResults.svelte";

  const PAGES = [
    { page: "today", name: "Today", icon: Sun },
    { page: "memory", name: "Memory", icon: BookHeart },
    { page: "activity", name: "Activity", icon: Activity },
    { page: "settings", name: "Settings", icon: Settings },
  ] as const;

  const waiting = new Query(["today", "activity"], () => send("ListWaiting", {}));
  let field: SearchField;
  let search = $state("");

  export function focusSearch() {
    field.focus();
  }
</script>

<nav aria-label="Ember">
  <div class="top">
    <p class="brand row"><Logo size={26} />Ember</p>
    <button class="entry row" title="New chat ({MODIFIER}N)" onclick={() => app.open()}><SquarePen size={16} />New chat</button>
    <SearchField bind:this={field} label="Search conversations" hint="Search" onsearch={(text) => (search = text)} />
  </div>
  {#if search}<SearchResults text={search} />{:else}<Conversations />{/if}
  <div class="pages">
    {#each PAGES as { page, name, icon: Icon } (page)}
      <button class="entry row" aria-current={app.page === page ? "page" : undefined} onclick={() => (app.page = page)}>
        <Icon size={16} /><span class="grow">{name}</span>
        {#if page === "today" && waiting.value?.length}
          <span class="tag accent">{waiting.value.length}<span class="unseen"> waiting for you</span></span>
        {/if}
      </button>
    {/each}
    <IndexStatus />
    <ModelStatus />
  </div>
</nav>

<style>
  nav { display: flex; flex-direction: column; border-right: 1px solid var(--line); background: var(--side); }
  .top { display: grid; grid-template-columns: 100%; gap: var(--s1); padding: var(--s2) var(--s2) var(--s1); }
  .brand { gap: 5px; height: 36px; padding-left: 5px; font-size: var(--text-read); font-weight: 600; letter-spacing: -0.01em; }
  .pages { padding: var(--s2); border-top: 1px solid var(--line); }
  .entry { width: 100%; height: var(--control); gap: 9px; padding: 0 10px; border-radius: var(--radius-sm); }
  .entry > :global(svg) { color: var(--muted); }
  .entry:hover, .entry[aria-current] { background: var(--hover); }
  .entry[aria-current] { font-weight: 500; }
  .entry[aria-current] > :global(svg) { color: var(--accent-text); }
  @media (max-height: 600px) {
    .brand { display: none; }
    .entry { height: 28px; }
  }
</style>
