<script lang="ts">
  import { untrack } from "svelte";
  import Outcome from "../controls/Outcome.svelte";
  import { cancels } from "../lib/keys";
  import type { Message } from "../protocol";
  import type { Chat } from "../state/chat.svelte";
  import { Task } from "../state/task.svelte";
  import GrowingText from "./GrowingText.svelte";

  const { chat, message, onclose }: { chat: Chat; message: Message; onclose: () => void } = $props();
  const task = new Task();
  // Not derived: the conversation is read again whenever the window regains the focus, which would drop the edit.
  let text = $state(untrack(() => message.text));

  async function submit() {
    if (text.trim() && (await task.run(() => chat.edit(message, text)))) onclose();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!cancels(event)) return;
    event.preventDefault();
    onclose();
  }
</script>

<div class="card" role="presentation" {onkeydown}>
  <GrowingText bind:value={text} label="Edit your message" onsubmit={submit} />
  <div class="foot row">
    <p class="grow muted small">This replaces the reply and undoes what it did, where that can be undone. Later messages stay.</p>
    <button class="button quiet" onclick={onclose}>Cancel</button>
    <button class="button primary" disabled={!text.trim()} onclick={submit}>Send</button>
  </div>
</div>
<Outcome {task} />

<style>
  .card { width: 100%; border-color: var(--line-strong); }
  .foot { padding: var(--s2) var(--s2) var(--s2) var(--s4); }
</style>
