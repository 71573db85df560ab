<!-- A request and its reply, in the bar. -->
<script lang="ts">
  import Actions from "../chat/Actions.svelte";
  import Answers from "../chat/Answers.svelte";
  import Caveats from "../chat/Caveats.svelte";
  import Markdown from "../chat/Markdown.svelte";
  import Offers from "../chat/Offers.svelte";
  import { openQuestion, withoutNumbered } from "../chat/questions";
  import Problem from "../controls/Problem.svelte";
  import Waiting from "../controls/Waiting.svelte";
  import { scrollable } from "../lib/scroll";
  import type { Chat } from "../state/chat.svelte";
  import { now } from "../state/clock";
  import type { LiveRun } from "../state/runs.svelte";

  const { chat, live, say }: { chat: Chat; live: LiveRun; say: (text: string) => void } = $props();
  const run = $derived(live.run);
  const question = $derived(openQuestion(run, now()));
  const request = $derived(chat.messages.find((message) => message.run === run.id));
  const sources = $derived([...new Set(run.sources.map(({ title, place }) => (place ? `${title}, ${place}` : title)))]);
</script>

<article class="scroll stack" aria-label="Ember said" aria-busy={!live.ended} {@attach scrollable}>
  <p class="clip muted small" dir="auto">{request?.text}</p>
  {#if run.status === "waiting" && run.offers.length}<Offers {run} />{/if}
  {#if live.reply && live.reply !== run.error}<Markdown text={question ? withoutNumbered(live.reply, question) : live.reply} />{/if}
  {#if run.status === "running" && (live.progress || !live.reply)}<Waiting text={live.progress || "Thinking…"} />{/if}
  {#if run.error && run.status === "failed"}<Problem text={run.error} />{/if}
  {#if run.status === "stopped"}<p class="muted small">Stopped.</p>{/if}
  {#if question}<Answers {question} {say} />{/if}
  <Actions {run} slim={false} refresh={() => chat.refreshRun(run.id)} />
  {#if live.ended && sources.length}<p class="muted small">From {sources.join("; ")}</p>{/if}
  <Caveats caveats={run.caveats} />
</article>
<p class="unseen" role="status">{live.ended ? live.reply : ""}</p>

<style>
  article { padding: var(--s3) var(--s4) var(--s4); border-top: 1px solid var(--line); outline-offset: -2px; }
  article > :global(*) { flex: none; }
</style>
