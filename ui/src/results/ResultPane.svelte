<!-- A result beside the chat: its versions, its text to read or edit, and the ways to save it. -->
<script lang="ts">
  import { Check, ChevronDown, Pencil, X } from "@lucide/svelte";
  import { onMount, tick, untrack } from "svelte";
  import Markdown from "../chat/Markdown.svelte";
  import CopyButton from "../controls/CopyButton.svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Menu, { type Choice } from "../controls/Menu.svelte";
  import Outcome from "../controls/Outcome.svelte";
  import Select from "../controls/Select.svelte";
  import { pickDestination, send } from "../lib/backend";
  import { dayAndTime, fileName } from "../lib/format";
  import { cancels } from "../lib/keys";
  import { scrollable } from "../lib/scroll";
  import type { ActionId, KeptResult, ResultVersion } from "../protocol";
  import type { Chat } from "../state/chat.svelte";
  import { now } from "../state/clock";
  import { Editing } from "../state/editing.svelte";
  import { notices } from "../state/notices.svelte";
  import { Task } from "../state/task.svelte";
  import ResultEditor from "./ResultEditor.svelte";
  import { isLatest } from "./versions";

  const { chat, result, version, refresh }: { chat: Chat; result: KeptResult; version: ResultVersion; refresh: () => Promise<void> } = $props();
  /** A pane is for one result, and what it has begun may end after it has closed. */
  const resultId = untrack(() => result.id);
  const opener = document.activeElement;
  const task = new Task();
  const editing = $derived(chat.unsent.edits[resultId]);
  let page = $state<HTMLElement>();
  let anchor = $state<HTMLElement>();
  /** The saving of the note that is being confirmed. */
  let noted = $state<ActionId>();
  const revision = $derived(result.versions.findLast(({ author }) => author === "assistant")?.id);
  let known = untrack(() => revision);

  const nameOf = ({ number, author, time }: ResultVersion) => `Version ${number} · ${author === "user" ? "You" : "Ember"} · ${dayAndTime(time, now())}`;
  const names = $derived(Object.fromEntries(result.versions.toReversed().map((one) => [one.id, nameOf(one)])));
  const choices: Choice[] = $derived([
    { label: "As a note", choose: () => perform(saveAsNote) },
    ...(chat.conversation?.temporary
      ? []
      : [
          { label: "As a Word document…", choose: () => perform(() => saveAs("docx")) },
          { label: "As Markdown…", choose: () => perform(() => saveAs("md")) },
        ]),
  ]);

  onMount(() => {
    const [{ unsent }, { title }] = [chat, result];
    page?.focus();
    return () => {
      void unsent.endEdit(resultId).then((ended) => ended || notices.add("problem", `Your changes to “${title}” aren't saved yet. Open it again to save them.`));
    };
  });

  // Ember's revision takes the place of the editor, unless the user is in it.
  $effect(() => {
    if (revision === known) return;
    known = revision;
    untrack(() => void (document.activeElement?.closest(".pane") || chat.unsent.endEdit(resultId).then(() => show())));
  });

  function perform(work: () => Promise<unknown>) {
    noted = undefined;
    return task.run(work);
  }

  function show(id?: string) {
    if (chat.pane?.result === resultId) chat.pane = { result: resultId, version: id === result.versions.at(-1)?.id ? undefined : id };
  }

  async function showLatest() {
    await refresh();
    show();
    await tick();
    page?.focus();
  }

  function edit() {
    [chat.unsent.edits[resultId], task.result, task.problem, noted] = [new Editing(resultId, version.text), undefined, undefined, undefined];
  }

  async function finish(sitting: Editing) {
    await sitting.save();
    await refresh();
    if (sitting.hasSaved) show();
    await chat.unsent.endEdit(resultId);
    await tick();
    page?.focus();
  }

  function close() {
    if (opener instanceof HTMLElement) opener.focus();
    chat.pane = undefined;
  }

  async function goBack() {
    await send("EditResult", { result: resultId, text: version.text, replaces: null });
    await showLatest();
  }

  async function saveAsNote() {
    noted = (await send("SaveResultAsNote", { result: resultId, version: version.number })).action;
    return "Saved as a note.";
  }

  async function undoNote() {
    const action = noted;
    page?.focus();
    if (action) await perform(() => send("Undo", { action }).then(() => "The note is removed."));
  }

  async function saveAs(ending: string) {
    const asked = { result: resultId, version: version.number };
    const picked = await pickDestination("Save the result", `${result.title}.${ending}`);
    if (!picked) return;
    // The picker adds no ending to a name that is typed without one.
    const path = picked.toLowerCase().endsWith(`.${ending}`) ? picked : `${picked}.${ending}`;
    return [`Saved as ${fileName(path)}.`, ...(await send("ExportResult", { ...asked, path }))].join(" ");
  }

  function onkeydown(event: KeyboardEvent) {
    if (!cancels(event) || (event.target as Element).closest("dialog")) return;
    event.preventDefault();
    if (editing && !editing.problem) void finish(editing);
    else close();
  }
</script>

<section aria-label="Result">
  <div class="pane" role="presentation" {onkeydown}>
    <header class="row">
      <h2 class="grow clip" dir="auto" title={result.title}>{result.title}</h2>
      <CopyButton text={editing?.text ?? version.text} label="Copy the text" />
      <IconButton icon={X} label="Close the result" onclick={close} />
    </header>
    <div class="tools row small">
      {#if editing}
        <p class="grow clip muted">{editing.isUnsaved ? "Saving…" : editing.hasSaved ? "Saved as a new version" : "What you type is saved as a new version"}</p>
        <button class="button primary" onclick={() => finish(editing)}><Check size={14} />Done</button>
      {:else}
        <div class="grow row">
          {#if result.versions.length > 1}
            <Select label="Version" options={names} value={version.id} onchange={show} />
          {:else}
            <p class="clip muted">{nameOf(version)}</p>
          {/if}
        </div>
        <button class="button" onclick={edit}><Pencil size={14} />Edit</button>
        <button class="button" aria-haspopup="menu" onclick={(event) => (anchor = event.currentTarget)}>Save<ChevronDown size={14} /></button>
      {/if}
    </div>
    {#if anchor}<Menu {anchor} {choices} onclose={() => (anchor = undefined)} />{/if}
    {#if editing}
      <ResultEditor {editing} />
    {:else}
      {#if !isLatest(version, result)}
        <p class="line earlier row small">
          <span class="grow">An earlier version</span>
          <button class="link" onclick={() => perform(goBack)}>Go back to it</button>
          <button class="link" onclick={showLatest}>Show the latest</button>
        </p>
      {/if}
      {#if task.problem || task.result}
        <div class="line row small">
          <div class="grow"><Outcome {task} /></div>
          {#if noted}<button class="link" aria-label="Undo: Save as a note" onclick={undoNote}>Undo</button>{/if}
        </div>
      {/if}
      <div class="page scroll grow" role="document" aria-label="Text" bind:this={page} {@attach scrollable}><Markdown text={version.text} /></div>
    {/if}
  </div>
</section>

<style>
  section { display: flex; min-width: 0; border-left: 1px solid var(--line); background: var(--card); }
  .pane { display: flex; flex: 1; flex-direction: column; min-width: 0; }
  header { flex: none; gap: var(--s1); min-height: 52px; padding: 0 var(--s3) 0 var(--s5); }
  h2 { line-height: 2; }
  .tools { padding: 0 var(--s4) var(--s3) var(--s5); border-bottom: 1px solid var(--line); }
  .line { gap: var(--s3); padding: var(--s2) var(--s4) var(--s2) var(--s5); border-bottom: 1px solid var(--line); }
  .earlier { background: var(--soft); }
  .page { padding: var(--s4) var(--s5) var(--s6); outline-offset: -2px; }
  .page > :global(*) { max-width: var(--column); }
</style>
