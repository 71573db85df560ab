<script lang="ts">
  import Page from "../controls/Page.svelte";
  import { entries } from "../lib/labels";
  import { app } from "../state/app.svelte";
  import AboutTab from "./AboutTab.svelte";
  import CloudTab from "./CloudTab.svelte";
  import ConnectionsTab from "./ConnectionsTab.svelte";
  import ModelsTab from "./ModelsTab.svelte";
  import PrivacyTab from "./PrivacyTab.svelte";
  import ProgramsTab from "./ProgramsTab.svelte";
  import WorkTab from "./WorkTab.svelte";
  import YouTab from "./YouTab.svelte";

  const TABS = {
    you: { name: "General", content: YouTab },
    work: { name: "Agents", content: WorkTab },
    models: { name: "Models", content: ModelsTab },
    cloud: { name: "Cloud", content: CloudTab },
    connections: { name: "Connections", content: ConnectionsTab },
    programs: { name: "Programs", content: ProgramsTab },
    privacy: { name: "Privacy", content: PrivacyTab },
    about: { name: "About", content: AboutTab },
  };
  const Content = $derived(TABS[app.settingsTab].content);
</script>

<Page title="Settings">
  <nav aria-label="Settings">
    {#each entries(TABS) as [tab, { name }] (tab)}
      <button aria-current={tab === app.settingsTab ? "page" : undefined} onclick={() => app.openSettings(tab)}>{name}</button>
    {/each}
  </nav>
  <Content />
</Page>

<style>
  nav { display: flex; flex-wrap: wrap; gap: 0 clamp(10px, 3.6cqw - 8px, var(--s5)); margin-top: calc(-1 * var(--s2)); border-bottom: 1px solid var(--line); }
  button { margin-bottom: -1px; padding: var(--s2) 0; border-bottom: 2px solid transparent; color: var(--muted); font-weight: 500; }
  button:hover { color: var(--text); }
  [aria-current] { border-color: var(--accent); color: var(--text); }
</style>
