<script lang="ts">
  import { ArrowRight, Check, CircleDashed, X } from "@lucide/svelte";
  import Caveats from "../chat/Caveats.svelte";
  import Markdown from "../chat/Markdown.svelte";
  import Sources from "../chat/Sources.svelte";
  import Problem from "../controls/Problem.svelte";
  import { capitalized, count, grouped } from "../lib/format";
  import { STEP_STATUSES } from "../lib/labels";
  import type { Step } from "../protocol";
  import type { LiveRun } from "../state/runs.svelte";
  import StepControls from "./StepControls.svelte";
  import { titleOf } from "./steps";

  const { live, step }: { live: LiveRun; step: Step } = $props();
  const VERDICTS = {
    passed: { icon: Check, name: "Passed" },
    failed: { icon: X, name: "Failed" },
    unchecked: { icon: CircleDashed, name: "Not checked" },
  };

  const report = $derived(step.report);
  const text = $derived(live.stepText.get(step.id) ?? step.result);
  const inputs = $derived(live.run.steps.filter(({ id }) => step.spec.context.inputWorkIds.includes(id)));
  const facts = $derived(
    [
      STEP_STATUSES[step.status],
      report.agent && `${capitalized(report.agent)} agent`,
      step.attempts > 0 && count(step.attempts, "try", "tries"),
      report.placements.includes("cloud") && "In the cloud",
    ].filter(Boolean),
  );
</script>

<section class="stack" aria-label={titleOf(step)}>
  <header class="row">
    <div class="grow"><h3>{titleOf(step)}</h3><p class="muted small">{facts.join(" · ")}</p></div>
    <StepControls run={live.run.id} {step} />
  </header>
  {#if inputs.length}<p class="muted small">Builds on: {inputs.map(titleOf).join(", ")}</p>{/if}
  {#each report.handoffs as { from, to, reason }, index (index)}
    <p class="row small"><ArrowRight size={14} />{capitalized(from)} handed over to {to}: {reason}</p>
  {/each}
  {#each grouped(report.checks, ({ attempt }) => `Try ${attempt}`) as { heading, items }, index (index)}
    <div class="checks small">
      <span class="muted">{heading}</span>
      <ul>
        {#each items as { criterion, verdict, detail }, index (index)}
          {const { icon: Icon, name } = $derived(VERDICTS[verdict])}
          <li class="row {verdict}">
            <Icon size={14} aria-label={name} />
            <span>{criterion}<span class="muted">{verdict === "unchecked" ? " (not checked)" : detail ? `: ${detail}` : ""}</span></span>
          </li>
        {/each}
      </ul>
    </div>
  {/each}
  {#if step.error}<Problem text={step.error} />{/if}
  {#if text}<div class="text card"><Markdown {text} /></div>{/if}
  <Sources sources={report.sources} />
  <Caveats caveats={report.caveats} />
</section>

<style>
  section { --text-read: var(--text-md); padding-top: var(--s4); border-top: 1px solid var(--line); }
  .checks { display: grid; grid-template-columns: 3rem 1fr; }
  .passed > :global(svg) { color: var(--good); }
  .failed > :global(svg) { color: var(--bad); }
  .text { padding: var(--s3) var(--s4); }
</style>
