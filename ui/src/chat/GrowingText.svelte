<!-- A box for a message that grows with its text. Enter submits, and Shift+Enter breaks the line. -->
<script lang="ts">
  import { submits } from "../lib/keys";

  interface Props {
    value: string;
    label: string;
    placeholder?: string;
    onsubmit: () => void;
  }
  let { value = $bindable(), label, placeholder, onsubmit }: Props = $props();
  let box: HTMLTextAreaElement;
  let width = $state(0);

  $effect(() => box.focus());

  $effect(() => {
    void [value, width];
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  });

  export function focus() {
    box.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!submits(event)) return;
    event.preventDefault();
    onsubmit();
  }
</script>

<textarea bind:this={box} bind:value bind:offsetWidth={width} rows="1" dir="auto" aria-label={label} {placeholder} {onkeydown}></textarea>

<style>
  textarea {
    display: block; width: 100%; max-height: 34vh; margin: 0; padding: var(--s3) var(--s4) var(--s1);
    border: 0; outline: none; background: none; font-size: var(--text-read); line-height: 1.5; resize: none;
  }
</style>
