<script lang="ts">
  import Select from "../controls/Select.svelte";
  import { MODIFIER } from "../lib/keys";
  import { LANGUAGES } from "../lib/labels";
  import { app } from "../state/app.svelte";
  import { announce } from "../state/notices.svelte";
  import ChoiceRow from "./ChoiceRow.svelte";
  import Group from "./Group.svelte";
  import Row from "./Row.svelte";
  import ShortcutRow from "./ShortcutRow.svelte";
  import SwitchRow from "./SwitchRow.svelte";
  import TextRow from "./TextRow.svelte";
  import { ZOOMS } from "./zoom";

  const zooms = $derived(Object.fromEntries([...ZOOMS, app.settings.app.zoom].map((zoom) => [zoom, `${zoom}%`])));
</script>

<Group title="About you">
  <TextRow key="profile.name" label="Your name" />
  <TextRow key="profile.city" label="Home city" about="For the weather." />
  <ChoiceRow key="profile.units" label="Units" options={{ auto: "System", metric: "Metric", imperial: "Imperial" }} />
  <ChoiceRow key="profile.date_order" label="03/04 means" options={{ auto: "System", day_first: "3 April", month_first: "March 4" }} />
  <TextRow key="profile.instructions" kind="paragraph" label="Standing instructions" about="Ember keeps these in mind in every reply, so they are sent to the cloud model too." placeholder="For example: give prices in euros." />
</Group>
<Group title="Ember’s manner">
  <ChoiceRow key="voice.warmth" label="Warmth" options={{ low: "Cool", medium: "Usual", high: "Warm" }} />
  <ChoiceRow key="voice.formality" label="Formality" options={{ low: "Casual", medium: "Usual", high: "Formal" }} />
  <ChoiceRow key="voice.directness" label="Directness" options={{ low: "Gentle", medium: "Usual", high: "Frank" }} />
  <ChoiceRow key="voice.humour" label="Humour" options={{ low: "Serious", medium: "Usual", high: "Playful" }} />
  <ChoiceRow key="voice.length" label="Length" options={{ low: "Short", medium: "Usual", high: "Full" }} />
</Group>
<Group title="Speaking and listening" about="Press or hold {MODIFIER}D to dictate. It is transcribed on this computer, and no sound is kept.">
  <Row label="You dictate in" about="A few words can be taken for another language. Naming yours rules that out.">
    <Select label="You dictate in" options={{ "": "Any language", ...LANGUAGES }} value={app.settings.speech.language} onchange={(code) => announce(app.set("speech.language", code))} />
  </Row>
  <SwitchRow key="speech.send" label="Send dictation at once" about="Otherwise the words wait in the field for you to check." />
  <SwitchRow key="speech.read_aloud" label="Read replies aloud" about="With the system’s voice. Esc stops it." />
  <ChoiceRow key="speech.model" label="Dictation" about="Its model is downloaded at first use: 970 MB, or 290 MB for the quick one." options={{ "whisper-small": "Accurate", "whisper-base": "Quick" }} />
</Group>
<Group title="On this computer">
  <ChoiceRow key="app.theme" label="Theme" options={{ auto: "System", light: "Light", dark: "Dark" }} />
  <Row label="Zoom" about="Or press {MODIFIER}plus and {MODIFIER}minus.">
    <Select label="Zoom" options={zooms} value={String(app.settings.app.zoom)} onchange={(zoom) => announce(app.set("app.zoom", zoom))} />
  </Row>
  <SwitchRow key="app.start_at_login" label="Start at login" about="So that reminders arrive even before you open Ember." />
  <ShortcutRow />
</Group>
