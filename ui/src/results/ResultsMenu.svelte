<script lang="ts">
  import { FileText } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Menu from "../controls/Menu.svelte";
  import type { KeptResult } from "../protocol";
  import type { Chat } from "../state/chat.svelte";

  const { chat, results }: { chat: Chat; results: KeptResult[] } = $props();
  let anchor = $state<HTMLElement>();
  const choices = $derived(results.map(({ id, title }) => ({ label: title, icon: FileText, choose: () => (chat.pane = { result: id }) })));
</script>

<IconButton icon={FileText} label="Results in this chat" aria-haspopup="menu" onclick={(event) => (anchor = event.currentTarget)} />
{#if anchor}<Menu {anchor} {choices} onclose={() => (anchor = undefined)} />{/if}
