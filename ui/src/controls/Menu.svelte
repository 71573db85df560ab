<script lang="ts" module>
  import type { LucideIcon } from "@lucide/svelte";

  export interface Choice {
    label: string;
    about?: string;
    icon?: LucideIcon;
    /** Set on each of a group of choices of which one holds. */
    chosen?: boolean;
    choose: () => unknown;
  }
</script>

<script lang="ts">
  import { Check } from "@lucide/svelte";
  import { moveFocus } from "../lib/keys";

  const { anchor, choices, onclose }: { anchor: HTMLElement; choices: Choice[]; onclose: () => void } = $props();
  const GAP = 6;
  let menu: HTMLDialogElement;

  // A modal dialog lies above every scrolling box, keeps the focus inside, and closes on Esc.
  $effect(() => {
    menu.showModal();
    const { top, bottom, right } = anchor.getBoundingClientRect();
    const fitsBelow = bottom + menu.offsetHeight + 2 * GAP < innerHeight;
    menu.style.top = `${fitsBelow ? bottom + GAP : Math.max(GAP, top - GAP - menu.offsetHeight)}px`;
    menu.style.left = `${Math.max(GAP, right - menu.offsetWidth)}px`;
  });

  function choose(choice: Choice) {
    menu.close();
    choice.choose();
  }
</script>

<dialog bind:this={menu} aria-label="Options" {onclose} onclick={(event) => event.target === menu && menu.close()}>
  <div role="menu" tabindex="-1" onkeydown={(event) => moveFocus(event, menu, "button")}>
    {#each choices as choice, index (index)}
      <button
        class="row"
        role={choice.chosen === undefined ? "menuitem" : "menuitemradio"}
        aria-checked={choice.chosen}
        onclick={() => choose(choice)}
      >
        {#if choice.icon}<choice.icon size={15} />{/if}
        <span class="grow">{choice.label}{#if choice.about}<small class="muted">{choice.about}</small>{/if}</span>
        {#if choice.chosen}<Check size={15} />{/if}
      </button>
    {/each}
  </div>
</dialog>

<style>
  dialog {
    inset: auto; width: max-content; min-width: 10rem; max-width: 19rem; margin: 0; padding: 0;
    border: 1px solid var(--line); border-radius: var(--radius); background: var(--card); color: var(--text);
    box-shadow: var(--shadow-raised); font-size: var(--text-md);
  }
  dialog::backdrop { background: none; }
  div { padding: var(--s1); }
  button { width: 100%; gap: 10px; padding: 6px 10px; border-radius: var(--radius-sm); outline-offset: -2px; }
  button:hover { background: var(--hover); }
  button[aria-checked="false"] { padding-right: 35px; }
  small { display: block; font-size: var(--text-xs); }
</style>
