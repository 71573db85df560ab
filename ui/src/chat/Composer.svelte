<script lang="ts">
  import { ArrowUp, Paperclip, Square } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Outcome from "../controls/Outcome.svelte";
  import { pickFiles } from "../lib/backend";
  import { app } from "../state/app.svelte";
  import type { Chat } from "../state/chat.svelte";
  import { announce } from "../state/notices.svelte";
  import { runs } from "../state/runs.svelte";
  import { Task } from "../state/task.svelte";
  import { Dictation } from "../voice/dictation.svelte";
  import DictationStatus from "../voice/DictationStatus.svelte";
  import MicButton from "../voice/MicButton.svelte";
  import Attachments from "./Attachments.svelte";
  import GrowingText from "./GrowingText.svelte";
  import ModelPicker from "./ModelPicker.svelte";
  import ModePicker from "./ModePicker.svelte";

  const { chat, onsent }: { chat: Chat; onsent: () => void } = $props();
  const sending = new Task();
  const unsent = $derived(chat.unsent);
  const blank = $derived(!unsent.text.trim());
  const working = $derived(runs.running(chat.id).length > 0);
  let box: GrowingText;

  const dictation = new Dictation((words) => {
    unsent.add(words);
    if (app.settings.speech.send) void submit();
    else box.focus();
  });

  async function submit() {
    box.focus();
    dictation.problem = undefined;
    if (!blank && (await sending.run(() => chat.send()))) onsent();
  }

  /** Sends a starter, or an answer that was clicked. What was typed stays. */
  export async function say(text: string) {
    box.focus();
    await sending.run(() => chat.say(text));
  }

  async function attach() {
    unsent.attach(await pickFiles("Attach files"));
    box.focus();
  }
</script>

<Outcome task={sending} waiting="Sending…" />
<DictationStatus {dictation} />
<div class="composer">
  {#if unsent.attachments.length}
    <div class="files">
      <Attachments paths={unsent.attachments} remove={(path) => (unsent.attachments = unsent.attachments.filter((other) => other !== path))} />
    </div>
  {/if}
  <GrowingText bind:this={box} bind:value={unsent.text} label="Message" placeholder={unsent.attachments.length ? "What should Ember do with this?" : "Message Ember"} onsubmit={submit} />
  <div class="tools row">
    <IconButton icon={Paperclip} label="Attach files" onclick={() => announce(attach())} />
    <span class="grow"></span>
    <ModelPicker />
    <ModePicker />
    <MicButton {dictation} />
    {#if working}
      <button class="round stop" aria-label="Stop" title="Stop (Esc)" onclick={() => announce(chat.stop())}><Square size={11} fill="currentColor" /></button>
    {/if}
    {#if !working || !blank}
      <button class="round" aria-label="Send" title="Send (Enter)" disabled={blank} onclick={submit}><ArrowUp size={17} /></button>
    {/if}
  </div>
</div>

<style>
  .composer { border: 1px solid var(--line); border-radius: var(--radius-lg); background: var(--card); box-shadow: var(--shadow); }
  .composer:focus-within { border-color: var(--line-strong); }
  .files { max-height: 5.5rem; overflow-y: auto; padding: var(--s3) var(--s3) 0; }
  .tools { padding: var(--s1) var(--s2) var(--s2) 10px; }
  .round {
    display: grid; width: var(--control); height: var(--control); place-items: center;
    border-radius: 50%; background: var(--accent); color: var(--on-accent);
  }
  .round:disabled { background: var(--soft); color: var(--muted); opacity: 1; }
  .stop { background: var(--text); color: var(--page); }
</style>
