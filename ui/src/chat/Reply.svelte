<script lang="ts">
  import Problem from "../controls/Problem.svelte";
  import Waiting from "../controls/Waiting.svelte";
  import { unmarked } from "../lib/markdown";
  import { app } from "../state/app.svelte";
  import type { Chat } from "../state/chat.svelte";
  import { announce } from "../state/notices.svelte";
  import { runs } from "../state/runs.svelte";
  import { isTeamWork } from "../work/steps";
  import WorkCard from "../work/WorkCard.svelte";
  import Actions from "./Actions.svelte";
  import Answers from "./Answers.svelte";
  import Caveats from "./Caveats.svelte";
  import Markdown from "./Markdown.svelte";
  import Offers from "./Offers.svelte";
  import ReplyFooter from "./ReplyFooter.svelte";
  import Sources from "./Sources.svelte";
  import type { Turn } from "./turns";

  const { chat, turn, last, say }: { chat: Chat; turn: Turn & { kind: "reply" }; last: boolean; say: (text: string) => void } = $props();

  const live = $derived(runs.get(turn.run));
  const run = $derived(live?.run);
  /** A request is stored, and shown, before its run has been planned. */
  const running = $derived(run ? run.status === "running" : !turn.message);
  const text = $derived(live?.reply || (running ? "" : (turn.message?.text ?? "")));
  const team = $derived(run && isTeamWork(run));
  /** What the run's one step is called, such as "Reading your message". A reply's own step is only thinking. */
  const step = $derived(run?.steps.find(({ spec }) => spec.type !== "synthesis")?.spec.title ?? "Thinking");
  const doing = $derived(live?.progress || (app.model?.phase.type === "loading" ? "Waking the model…" : `${step}…`));
  /** Only the latest reply offers to try again. An earlier request can be edited. */
  const retry = $derived.by(() => {
    const { request } = turn;
    return last && request ? () => announce(chat.edit(request, request.text)) : undefined;
  });
</script>

<article aria-label="Ember said" aria-busy={running}>
  {#if turn.message?.speaker}<p class="muted small">{turn.message.speaker}</p>{/if}
  {#if run?.status === "waiting" && run.offers.length}
    <Offers {run} />
  {:else if live && team}
    <WorkCard {live} />
  {/if}
  {#if text && text !== run?.error}<Markdown {text} />{/if}
  {#if running && (live?.progress || (!text && !team))}<Waiting text={doing} />{/if}
  {#if run}
    {#if run.error && run.status === "failed"}<Problem text={run.error} {retry} />{/if}
    {#if last}<Answers {run} {say} />{/if}
    <Actions {run} refresh={() => chat.refreshRun(run.id)} />
    {#if !running}
      <Sources sources={run.sources} />
      <Caveats caveats={run.caveats} />
    {/if}
  {/if}
  {#if live ? live.ended : !running}<ReplyFooter {run} {text} {retry} />{/if}
</article>
<!-- A screen reader hears a reply once, when it is whole. -->
{#if last}<p class="unseen" role="status">{running || !live?.heard ? "" : unmarked(text)}</p>{/if}

<style>
  article { display: flex; flex-direction: column; gap: 10px; }
</style>
