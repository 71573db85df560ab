<script lang="ts">
  import ActionLine from "../activity/ActionLine.svelte";
  import Page from "../controls/Page.svelte";
  import Problem from "../controls/Problem.svelte";
  import Section from "../controls/Section.svelte";
  import { send } from "../lib/backend";
  import { fullDay } from "../lib/format";
  import { now } from "../state/clock";
  import { Query } from "../state/query.svelte";
  import Brief from "./Brief.svelte";
  import Drafts from "./Drafts.svelte";
  import Events from "./Events.svelte";
  import Lists from "./Lists.svelte";
  import Reminders from "./Reminders.svelte";

  const waiting = new Query(["today", "activity"], () => send("ListWaiting", {}));
</script>

<Page title="Today" about={fullDay(now())}>
  <Brief />
  {#if waiting.problem}<Problem text={waiting.problem} retry={() => waiting.refresh()} />{/if}
  {#if waiting.value?.length}
    <Section title="Waiting for you">
      <ul class="card rows">{#each waiting.value as action (action.id)}<li><ActionLine {action} /></li>{/each}</ul>
    </Section>
  {/if}
  <Drafts />
  <Reminders />
  <Events />
  <Lists />
</Page>
