<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import Bar from "./bar/Bar.svelte";
  import Notices from "./controls/Notices.svelte";
  import Problem from "./controls/Problem.svelte";
  import Waiting from "./controls/Waiting.svelte";
  import { explain, openLink } from "./lib/backend";
  import { IS_BAR } from "./lib/desktop";
  import { app } from "./state/app.svelte";
  import { announce } from "./state/notices.svelte";
  import Reader from "./voice/Reader.svelte";
  import Welcome from "./welcome/Welcome.svelte";
  import Workspace from "./Workspace.svelte";

  const starting = app.start();
  const system = new MediaQuery("prefers-color-scheme: dark");

  $effect.pre(() => {
    document.documentElement.dataset.theme = app.theme !== "auto" ? app.theme : system.current ? "dark" : "light";
  });

  /** No link may lead the window itself anywhere. */
  function followLink(event: MouseEvent) {
    const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    if (event.button < 2) void announce(openLink(link.href));
  }

  /** The browser's menu offers Back and Reload, which mean nothing here. It stays where there is text to act on. */
  function limitMenu(event: MouseEvent) {
    const editing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    if (!editing && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:document onclick={followLink} onauxclick={followLink} oncontextmenu={limitMenu} />

{#await starting}
  <main><Waiting text="Opening Ember…" /></main>
{:then}
  <svelte:boundary>
    <Reader />
    {#if IS_BAR}<Bar />{:else if app.settings.app.welcomed}<Workspace />{:else}<Welcome />{/if}
    {#snippet failed(error, reset)}
      <main><Problem text="The window ran into a fault ({explain(error)}). Your data is unharmed." retry={() => [IS_BAR || app.open(), reset()]} /></main>
    {/snippet}
  </svelte:boundary>
{:catch error}
  <main><Problem text={explain(error)} retry={() => location.reload()} /></main>
{/await}
{#if !IS_BAR}<Notices place={app.page === "chat" ? "high" : "low"} />{/if}

<style>
  main { display: grid; height: 100%; padding: var(--s6); place-items: center; }
</style>
