<!-- Stands for a result under its reply, and opens it. -->
<script lang="ts">
  import { FileText } from "@lucide/svelte";
  import { count } from "../lib/format";
  import type { Chat } from "../state/chat.svelte";
  import { type Held, isLatest } from "./versions";

  const { chat, held }: { chat: Chat; held: Held } = $props();
  const { result, current } = $derived(held);
  const about = $derived.by(() => {
    const words = current.text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
    if (result.versions.length === 1) return count(words.length, "word");
    return `Version ${current.number} of ${result.versions.length}${current.author === "user" ? " · You" : ""}`;
  });

  function open() {
    chat.pane = { result: result.id, version: isLatest(current, result) ? undefined : current.id };
  }
</script>

<button class="card row" onclick={open}>
  <FileText size={20} />
  <span class="grow"><strong class="clip" dir="auto">{result.title}</strong><span class="clip muted small">{about}</span></span>
  <span class="link small">Open</span>
</button>

<style>
  button { gap: var(--s3); width: 100%; padding: 10px var(--s4) 10px var(--s3); }
  button:hover { background: var(--soft); }
  button > :global(svg) { color: var(--accent-text); }
  .clip { display: block; }
  strong { font-weight: 500; }
</style>
