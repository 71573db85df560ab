<!-- The bar over other programs: one field, and the latest exchange. -->
<script lang="ts">
  import { Square, X } from "@lucide/svelte";
  import GrowingText from "../chat/GrowingText.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Logo from "../controls/Logo.svelte";
  import Notices from "../controls/Notices.svelte";
  import Outcome from "../controls/Outcome.svelte";
  import { listen } from "../lib/backend";
  import { bar, clipboard } from "../lib/desktop";
  import { cancels, MODIFIER } from "../lib/keys";
  import { app } from "../state/app.svelte";
  import { Chat, Unsent } from "../state/chat.svelte";
  import { announce, notices } from "../state/notices.svelte";
  import { type LiveRun, runs } from "../state/runs.svelte";
  import { Task } from "../state/task.svelte";
  import { aloud } from "../voice/aloud.svelte";
  import { Dictation } from "../voice/dictation.svelte";
  import DictationStatus from "../voice/DictationStatus.svelte";
  import MicButton from "../voice/MicButton.svelte";
  import ClipboardOffers from "./ClipboardOffers.svelte";
  import Exchange from "./Exchange.svelte";
  import { resultOf } from "./result";

  const sending = new Task();
  const chat = $derived(app.chat);
  const live = $derived(runs.get(chat.asked ?? null));
  let box: GrowingText;
  let copied = $state.raw<LiveRun>();
  let height = $state(0);
  let offers = $state(0);

  const dictation = new Dictation((words) => {
    chat.unsent.add(words);
    if (app.settings.speech.send) void submit();
  });

  $effect(() => void bar.fit(height));

  $effect(() => {
    const listening = listen("opened", () => [(notices.shown = []), app.catchUp(), box.focus()]);
    return () => void listening.then((stop) => stop());
  });

  // A link to one of the window's pages leads to the window.
  $effect(() => {
    if (app.page !== "chat") carry();
  });

  async function run(work: () => Promise<void>) {
    box.focus();
    dictation.problem = undefined;
    await sending.run(work);
  }

  async function submit() {
    if (chat.unsent.text.trim()) await run(() => chat.send());
  }

  function copy() {
    if (!live?.ended || !live.reply) return;
    const text = resultOf(live.run, live.reply);
    void run(() => clipboard.write(text).then(() => void (copied = live)));
  }

  function startAfresh(draft: string) {
    dictation.cancel();
    aloud.stop();
    [app.chat, app.page, sending.problem] = [new Chat(new Unsent()), "chat", undefined];
    app.chat.unsent.text = draft;
    runs.keepOnly(undefined);
    offers++;
  }

  /** What was typed stays for the next time, and so does work that isn't over. */
  function close() {
    if (!live || live.ended) startAfresh(chat.unsent.text);
    void bar.close();
  }

  function carry() {
    void announce(bar.carry(chat.id ?? null, chat.unsent.text));
    startAfresh("");
  }

  function onkeydowncapture(event: KeyboardEvent) {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : undefined;
    if (key === "enter") carry();
    else if (key === "c" && event.shiftKey) copy();
    else if (key === "n") startAfresh("");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!cancels(event) || event.defaultPrevented) return;
    // WebKitGTK hands an unused key back to its window. If that is hidden by then, it loses the next key.
    event.preventDefault();
    if (live?.run.status === "running") void announce(chat.stop());
    else close();
  }

  /** An answer stays in view while the user works with it elsewhere. An empty bar is only in the way. */
  function onblur() {
    if (!live && !chat.unsent.text && dictation.phase === "off") close();
  }
</script>

<svelte:window {onkeydowncapture} {onkeydown} {onblur} />

<main bind:offsetHeight={height}>
  <h1 class="unseen">Ask Ember</h1>
  <div class="ask">
    <Logo size={24} />
    <div class="grow"><GrowingText bind:this={box} bind:value={chat.unsent.text} label="Message" placeholder={live ? "Go on…" : "Ask Ember, or give her an errand"} onsubmit={submit} /></div>
    <MicButton {dictation} />
    {#if live?.run.status === "running"}
      <IconButton icon={Square} label="Stop" title="Stop (Esc)" onclick={() => announce(chat.stop())} />
    {:else}
      <IconButton icon={X} label="Close" title="Close (Esc)" onclick={close} />
    {/if}
  </div>
  <div class="news stack"><DictationStatus {dictation} /><Outcome task={sending} /></div>
  {#if live}{#key live}<Exchange {chat} {live} say={(text) => run(() => chat.say(text))} />{/key}{/if}
  <Notices place="inline" />
  <footer class="row small">
    {#if live}
      <button class="button quiet" onclick={() => [startAfresh(""), box.focus()]}>New <kbd>{MODIFIER}N</kbd></button>
      <span class="grow"></span>
      {#if live.ended && live.reply}<button class="button quiet" onclick={copy}>{copied === live ? "Copied" : "Copy"} <kbd>{MODIFIER}⇧C</kbd></button>{/if}
      <button class="button quiet" onclick={carry}>Open in the window <kbd>{MODIFIER}↵</kbd></button>
    {:else}
      {#key offers}<ClipboardOffers choose={(request) => run(async () => chat.sayAbout(request, await clipboard.read()))} />{/key}
    {/if}
  </footer>
</main>

<style>
  main { display: flex; flex-direction: column; max-height: 560px; border: 1px solid var(--line-strong); background: var(--card); }
  .ask { --text-read: var(--text-lg); display: flex; align-items: center; gap: var(--s1); padding: 2px var(--s3) 2px var(--s4); }
  .ask :global(textarea) { max-height: 9rem; padding: var(--s3) var(--s2); }
  .news:has(> :global(*)) { padding: 0 var(--s3) var(--s2); }
  footer { flex: none; gap: 6px; min-height: 44px; padding: 0 var(--s2); border-top: 1px solid var(--line); background: var(--page); }
  kbd { font: inherit; font-size: var(--text-xs); font-weight: 400; }
</style>
