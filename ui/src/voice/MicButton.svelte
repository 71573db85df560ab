<!-- Starts and ends a dictation, by a press or a hold of the button or of its key. -->
<script lang="ts">
  import { Mic } from "@lucide/svelte";
  import { cancels, MODIFIER, submits } from "../lib/keys";
  import type { Dictation } from "./dictation.svelte";

  const { dictation }: { dictation: Dictation } = $props();
  const isOn = $derived(dictation.phase === "listening");
  /** WebKitGTK doesn't mark a key's repeats as such. */
  let isHeld = false;

  function onkeydowncapture(event: KeyboardEvent) {
    const isKey = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "d";
    if (isKey && !document.querySelector("dialog[open]")) {
      if (!isHeld) dictation.press();
      isHeld = true;
    } else if (dictation.phase !== "off" && cancels(event)) dictation.cancel();
    else if (isOn && submits(event)) dictation.finish();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** macOS tells of no key that comes up under the Command key, so that one's own counts too. */
  function onkeyup({ key }: KeyboardEvent) {
    if (["d", "D", "Control", "Meta"].includes(key)) release();
  }

  function release() {
    isHeld = false;
    dictation.release();
  }

  function onpointerdown(event: PointerEvent) {
    // The field keeps the focus.
    event.preventDefault();
    if (event.button === 0) dictation.press();
  }
</script>

<svelte:window {onkeydowncapture} {onkeyup} onpointerup={release} onblur={release} />

<button
  aria-label="Dictate"
  aria-pressed={isOn}
  title="Dictate: press or hold ({MODIFIER}D)"
  disabled={dictation.phase === "working"}
  {onpointerdown}
  onclick={({ detail }) => detail === 0 && [dictation.press(), dictation.release()]}><Mic size={16} /></button>

<style>
  button { display: grid; flex: none; width: var(--control); height: var(--control); place-items: center; border-radius: 50%; color: var(--muted); }
  button:hover:enabled { background: var(--hover); color: var(--text); }
  button[aria-pressed="true"], button[aria-pressed="true"]:hover { background: var(--bad); color: var(--page); }
</style>
