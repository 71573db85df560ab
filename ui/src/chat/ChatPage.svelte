<script lang="ts">
  import { Paperclip } from "@lucide/svelte";
  import Problem from "../controls/Problem.svelte";
  import Waiting from "../controls/Waiting.svelte";
  import { watchDrops } from "../lib/backend";
  import type { Chat } from "../state/chat.svelte";
  import ChatHeader from "./ChatHeader.svelte";
  import Composer from "./Composer.svelte";
  import Greeting from "./Greeting.svelte";
  import ModelBanner from "./ModelBanner.svelte";
  import ServerQuestion from "./ServerQuestion.svelte";
  import Thread from "./Thread.svelte";

  const { chat }: { chat: Chat } = $props();
  let composer: Composer;
  let thread = $state<Thread>();
  let drag = $state<"over" | "away">("away");

  $effect(() => watchDrops((state) => (drag = state), (paths) => chat.unsent.attach(paths)));

  async function say(text: string) {
    await composer.say(text);
    await thread?.toEnd();
  }
</script>

<ChatHeader {chat} />
{#if chat.id === undefined}
  <Greeting {chat} start={say} />
{:else if chat.problem}
  <div class="column grow"><Problem text={chat.problem} retry={() => chat.load()} /></div>
{:else if chat.loading}
  <div class="column grow"><Waiting text="Opening the conversation…" /></div>
{:else}
  <Thread bind:this={thread} {chat} {say} />
{/if}
<div class="foot column stack">
  <ModelBanner />
  <ServerQuestion />
  <Composer bind:this={composer} {chat} onsent={() => thread?.toEnd()} />
</div>
{#if drag === "over"}<p class="drop row"><Paperclip size={20} />Drop to attach</p>{/if}

<style>
  .foot { --column: 42rem; padding-bottom: var(--s4); }
  .drop {
    position: absolute; inset: var(--s3); justify-content: center;
    border: 2px dashed var(--accent); border-radius: var(--radius-lg); background: var(--accent-soft);
    color: var(--accent-text); font-size: var(--text-lg); font-weight: 500;
  }
</style>
