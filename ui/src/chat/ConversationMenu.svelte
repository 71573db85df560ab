<script lang="ts">
  import { Download, Ellipsis, Pencil, Pin, PinOff, Trash2 } from "@lucide/svelte";
  import Confirm from "../controls/Confirm.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Menu, { type Choice } from "../controls/Menu.svelte";
  import { pickDestination, send } from "../lib/backend";
  import type { Conversation } from "../protocol";
  import { app } from "../state/app.svelte";
  import { announce, meanwhile } from "../state/notices.svelte";

  const { conversation, tabindex, rename }: { conversation: Conversation; tabindex?: number; rename: () => void } = $props();
  let anchor = $state<HTMLElement>();
  let deleting = $state(false);

  async function exportIt() {
    const path = await pickDestination("Export conversation", `${conversation.title}.md`);
    if (!path) return;
    await meanwhile("Saving the conversation…", send("ExportConversation", { conversation: conversation.id, path }));
    return "The conversation is saved as Markdown.";
  }

  async function deleteIt() {
    const { id } = conversation;
    await send("DeleteConversation", { conversation: id });
    app.leave(id);
  }

  /** What only a conversation that lasts can do. */
  const keeping: Choice[] = $derived([
    {
      label: conversation.pinned ? "Unpin" : "Pin",
      icon: conversation.pinned ? PinOff : Pin,
      choose: () => announce(send("PinConversation", { conversation: conversation.id, pinned: !conversation.pinned })),
    },
    { label: "Export…", icon: Download, choose: () => announce(exportIt()) },
  ]);
  const choices: Choice[] = $derived([
    { label: "Rename", icon: Pencil, choose: rename },
    ...(conversation.temporary ? [] : keeping),
    { label: "Delete…", icon: Trash2, choose: () => (deleting = true) },
  ]);
</script>

<IconButton icon={Ellipsis} label="Options for {conversation.title}" aria-haspopup="menu" {tabindex} onclick={(event) => (anchor = event.currentTarget)} />
{#if anchor}<Menu {anchor} {choices} onclose={() => (anchor = undefined)} />{/if}
{#if deleting}
  <Confirm
    title="Delete this conversation?"
    text="“{conversation.title}” and what Ember learned from it will be gone for good."
    button="Delete"
    action={deleteIt}
    onclose={() => (deleting = false)}
  />
{/if}
