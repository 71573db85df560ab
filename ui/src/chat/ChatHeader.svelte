<script lang="ts">
  import { EyeOff } from "@lucide/svelte";
  import LineEditor from "../controls/LineEditor.svelte";
  import { send } from "../lib/backend";
  import type { KeptResult } from "../protocol";
  import ResultsMenu from "../results/ResultsMenu.svelte";
  import type { Chat } from "../state/chat.svelte";
  import ConversationMenu from "./ConversationMenu.svelte";

  const { chat, results }: { chat: Chat; results: KeptResult[] } = $props();
  let renaming = $state(false);
</script>

<header class="row">
  {#if chat.conversation}
    {const { id, title } = $derived(chat.conversation)}
    {#if renaming}
      <LineEditor label="Title" value={title} save={(title) => send("RenameConversation", { conversation: id, title })} onclose={() => (renaming = false)} />
    {:else}
      <h1 class="clip" dir="auto">{title}</h1>
      {#if chat.conversation.private}
        <span class="tag" title={chat.conversation.temporary ? "This chat is temporary, and leaves no memories" : "Ember keeps no memories from this chat"}>Private</span>
      {/if}
      <span class="grow"></span>
    {/if}
    {#if results.length}<ResultsMenu {chat} {results} />{/if}
    <ConversationMenu conversation={chat.conversation} rename={() => (renaming = true)} />
  {:else if chat.id === undefined}
    <span class="grow"></span>
    <button class="button quiet" aria-pressed={chat.unsent.private} onclick={() => (chat.unsent.private = !chat.unsent.private)}>
      <EyeOff size={15} />Private chat
    </button>
  {/if}
</header>

<style>
  header { flex: none; min-height: 52px; padding: 0 var(--s4) 0 var(--s5); }
  h1 { font-size: var(--text-md); font-weight: 500; letter-spacing: 0; line-height: 2; }
  .button[aria-pressed="true"], .button[aria-pressed="true"]:hover:enabled { background: var(--accent-soft); color: var(--accent-text); }
</style>
