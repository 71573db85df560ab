<script lang="ts">
  import { Paperclip } from "@lucide/svelte";
  import Problem from "../controls/Problem.svelte";
  import Waiting from "../controls/Waiting.svelte";
  import { send, watchDrops } from "../lib/backend";
  import ResultPane from "../results/ResultPane.svelte";
  import type { Chat } from "../state/chat.svelte";
  import { Query } from "../state/query.svelte";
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

  const kept = new Query(["conversations"], async () => (chat.id === undefined ? [] : send("ListResults", { conversation: chat.id })));
  const results = $derived(kept.value ?? []);
  const result = $derived(results.find(({ id }) => id === chat.pane?.result));
  const version = $derived(result?.versions.find(({ id }) => id === chat.pane?.version) ?? result?.versions.at(-1));

  // A result goes when the turn that wrote it is replaced.
  $effect(() => {
    if (kept.value && !result) chat.pane = undefined;
  });
  $effect(() => watchDrops((state) => (drag = state), (paths) => chat.unsent.attach(paths)));

  async function say(text: string) {
    await composer.say(text);
    await thread?.toEnd();
  }
</script>

<div class={["sides grow", { both: result }]}>
  <div class="chat">
    <ChatHeader {chat} {results} />
    {#if chat.id === undefined}
      <Greeting {chat} start={say} />
    {:else if chat.problem}
      <div class="column grow"><Problem text={chat.problem} retry={() => chat.load()} /></div>
    {:else if chat.loading}
      <div class="column grow"><Waiting text="Opening the conversation…" /></div>
    {:else}
      <Thread bind:this={thread} {chat} {results} {say} />
    {/if}
    <div class="foot column stack">
      <ModelBanner />
      <ServerQuestion />
      <Composer bind:this={composer} {chat} onsent={() => thread?.toEnd()} />
    </div>
  </div>
  {#if result && version}
    {#key result.id}<ResultPane {chat} {result} {version} refresh={() => kept.refresh()} />{/key}
  {/if}
</div>
{#if drag === "over"}<p class="drop row"><Paperclip size={20} />Drop to attach</p>{/if}

<style>
  .sides { display: grid; grid-template: 100% / 100%; min-height: 0; }
  .both { grid-template-columns: minmax(20rem, 4fr) minmax(0, 5fr); }
  .chat { display: flex; flex-direction: column; container-type: inline-size; }
  .foot { --column: 42rem; padding-bottom: var(--s4); }
  .drop {
    position: absolute; inset: var(--s3); justify-content: center;
    border: 2px dashed var(--accent); border-radius: var(--radius-lg); background: var(--accent-soft);
    color: var(--accent-text); font-size: var(--text-lg); font-weight: 500;
  }
</style>
