//! From a message to its errands: by an exact form, as plain talk, or by the model under a grammar.

use ember_language::{Language, when, words};
use ember_protocol::{Labels, Result};

use crate::draw::{self, Source};
use crate::errand::Job;
use crate::errand::things::Edit;
use crate::exact::{self, Fit};
use crate::instruction::{hold_to_instruction, read_alone};
use crate::material::{self, Material};
use crate::mcp::Offer;
use crate::misfit::{Verbs, misfit, moves_to_no_time, without_echoes};
use crate::prompt::Prompt;
use crate::things::{Things, kind};
use crate::{
    Decision, Errand, Glance, Host, Reading, Scene, Turn, aspect, carryover, follow, notation, second_look, work,
};

/// From this likelihood on, a message is taken for plain talk.
const PLAINLY_TALK: f32 = 0.8;
/// The same, for one that names a thing of the user's or follows an errand.
const TALK_ALL_THE_SAME: f32 = 0.98;

/// A message, with the user's things as it finds them.
pub struct Message {
    turn: Turn,
    scene: Scene,
    things: Things,
}

impl Message {
    pub async fn new(turn: Turn, scene: Scene) -> Result<Self> {
        Ok(Self { things: Things::load(&scene, &turn).await?, turn, scene })
    }

    pub fn text(&self) -> &str {
        &self.turn.text
    }

    /// Its reading, if it is an exact form. That needs no model, and no embedder.
    /// With `or_likely`, for when no model reads well, a form that fits less surely counts too.
    pub fn exactly(&self, or_likely: bool) -> Option<Reading> {
        let (errands, fit) = exact::read(&self.turn, &self.scene, &self.things)?;
        (or_likely || fit == Fit::Sure).then(|| Reading::exact(errands))
    }

    /// Its reading, if it is so plainly talk that no model need read it.
    pub fn plain_talk(&self, glance: &Glance) -> Option<Reading> {
        let Self { turn, scene, things } = self;
        if turn.question().is_some()
            || turn.result.is_some()
            || ember_language::is_foreign(&turn.text)
            || !glance.offers.is_empty()
        {
            return None;
        }
        let follows_work = turn.earlier.as_ref().is_some_and(|earlier| !earlier.tools.is_empty() || earlier.had_a_team);
        let is_plain = match glance.odds_of_talk {
            TALK_ALL_THE_SAME.. => true,
            PLAINLY_TALK.. => !follows_work && things.named_in(&turn.text, &scene.now).is_empty(),
            _ => false,
        };
        is_plain.then(Reading::talk)
    }

    /// Has the model read it.
    pub async fn read(&self, glance: Glance, host: &dyn Host) -> Result<Reading> {
        let Self { turn, scene, things } = self;
        let is_weak = !host.reads_well();
        let is_likely_talk = glance.odds_of_talk > 0.5 && glance.offers.is_empty() && turn.question().is_none();
        if is_weak && is_likely_talk && scene.language() == Language::English {
            // The classifier is the better judge of the two.
            return Ok(Reading::talk());
        }
        let prompt = Prompt::new(turn, things, &glance.offers, &scene.now, host.may_see_private());
        if !is_weak && let Some(reading) = self.before_the_whole(&prompt, host).await? {
            return Ok(reading);
        }
        let Some((mut errands, mut is_consistent)) = self.errands(&prompt, host).await? else {
            return Ok(self.exactly(true).unwrap_or_else(Reading::talk));
        };
        if is_weak && errands.contains(&Errand::Cannot {}) {
            return Ok(Reading::talk());
        }
        if !is_weak && let Some(reading) = follow::read(&errands, &prompt, turn, scene, things, host).await? {
            return Ok(reading);
        }
        if !is_weak && second_look::goes_on_talking(&errands, turn, things, &scene.now, host).await? {
            return Ok(Reading::talk());
        }
        if let Some(earlier) = &turn.earlier {
            errands = carryover::without_repeats(errands, &turn.text, earlier, things);
        }
        if turn.earlier.is_some() && !is_weak && carryover::is_suspected(&errands, &turn.text, things, &scene.now) {
            (errands, is_consistent) = self.without_carryover(errands, is_consistent, host).await?;
        }
        if let [only] = &errands[..]
            && !is_weak
            && turn.question().is_none()
        {
            let meant =
                match second_look::meant(only, &material::shortened(&turn.text), things, &scene.now, host).await? {
                    Some(Errand::Talk {}) => return Ok(Reading::talk()),
                    None if things.last.is_empty() => self.changed_fact(only, host).await,
                    meant => meant,
                };
            errands = meant.map_or(errands, |meant| vec![meant]);
        }
        // A yes that answers no question of Ember's is no order to change what is there.
        is_consistent &=
            !words::is_yes(&turn.text) || turn.question().is_some() || errands.iter().all(Errand::only_adds);
        if let [Errand::Move(moved)] = &mut errands[..]
            && !is_weak
        {
            aspect::settle(moved, &material::shortened(&turn.text), &scene.now, host).await?;
        }
        let is_grounded = errands.iter().flat_map(notation::quotes).all(|quote| prompt.backs(&quote, &turn.text));
        let mut reading = Reading {
            is_doubtful: is_weak || !is_grounded || !is_consistent,
            labels: Labels { private: errands.iter().any(|errand| prompt.leaks(errand)), ..Labels::default() },
            mcp_tools: mcp_tools(&errands, glance.offers),
            errands,
            ..Reading::default()
        };
        let Some(material) = Material::find(&turn.text) else { return Ok(reading) };
        // The reader saw only the ends of a long text.
        let is_cut = material.instruction().is_none() && material::shortened(&turn.text) != turn.text.trim();
        if let Some(asked) = reading.errands.first().filter(|errand| is_cut && !is_weak && draw::can_fill(errand)) {
            let first_line = material::shortened(turn.text.lines().next().unwrap_or_default());
            return draw::read(asked, &Source::pasted(&material), &first_line, &scene.now, host).await;
        }
        hold_to_instruction(&mut reading, &material, &prompt, host).await?;
        Ok(reading)
    }

    /// What is to be remembered, where a reading renames something that is no thing of hers but a fact about her.
    async fn changed_fact(&self, errand: &Errand, host: &dyn Host) -> Option<Errand> {
        let Errand::Edit(Edit { name, title: Some(title), .. }) = errand else { return None };
        let text = &self.turn.text;
        let start = text.find(&**name)?;
        let end = start + text[start..].find(&**title)? + title.len();
        let is_of_a_thing = words::names_a_kind(text) || !self.things.named_in(text, &self.scene.now).is_empty();
        let is_of_a_fact = !is_of_a_thing && host.recalls(&format!("{}?", &**name)).await;
        is_of_a_fact.then(|| Errand::Remember { fact: text[start..end].into() })
    }

    /// The reading that needs no look at all of the message: it answers Ember's question, or its instruction alone says
    /// what is to be done with a long text.
    async fn before_the_whole(&self, prompt: &Prompt<'_>, host: &dyn Host) -> Result<Option<Reading>> {
        if let Some(answer) = follow::answer(&self.turn, host).await? {
            return Ok(Some(answer));
        }
        let Some(material) = Material::find(&self.turn.text).filter(Material::is_long) else { return Ok(None) };
        let Some(instruction) = material.instruction().map(|own| material::shortened(&own)) else { return Ok(None) };
        let mut errands = read_alone(&instruction, prompt, host).await?;
        let is_writing = |errand: &Errand| {
            matches!(errand, Errand::Write(_) | Errand::Plan(_) | Errand::Compare(_) | Errand::Report(_))
        };
        let asked = match errands.iter().find(|errand| draw::can_fill(errand)) {
            Some(asked) => Some(asked.clone()),
            None => follow::destination(&instruction, prompt, host).await?,
        };
        let Some(asked) = &asked else {
            // The reader takes the text for one of the user's things, or the work on it for talk.
            let is_astray = matches!(errands[..], [Errand::Talk {} | Errand::Edit(_) | Errand::EditNote(_)]);
            if is_astray && !words::names_a_kind(&instruction) && work::purpose(&instruction, host).await?.is_some() {
                errands = vec![Errand::Write(Job { request: None })];
            }
            return Ok(
                matches!(&errands[..], [only] if is_writing(only)).then(|| Reading { errands, ..Reading::default() })
            );
        };
        let drawn = draw::read(asked, &Source::pasted(&material), &instruction, &self.scene.now, host).await?;
        Ok(Some(drawn).filter(|drawn| !drawn.errands.is_empty()))
    }

    /// What the model would do to the user's things if the message weren't talk. Any change is only to be proposed.
    pub async fn second_guess(&self, host: &dyn Host) -> Result<Option<Reading>> {
        let Self { turn, scene, things } = self;
        if !host.reads_well() || Material::find(&turn.text).is_some() {
            return Ok(None);
        }
        let (prompt, text) =
            (Prompt::new(turn, things, &[], &scene.now, host.may_see_private()), material::shortened(&turn.text));
        let errands = prompt.read_with(|verb| verb != "talk", &text, host).await?;
        let is_about_things = |errand: &Errand| {
            errand.tool().is_some_and(|tool| matches!(tool.family(), "reminders" | "calendar" | "lists" | "notes"))
        };
        let errands = errands.filter(|errands| errands.iter().all(is_about_things));
        Ok(errands.map(|errands| Reading { is_doubtful: true, is_exact: false, ..Reading::exact(errands) }))
    }

    /// Its reading as an event or a reminder, for words that were typed to be added and that name a day that isn't over.
    pub async fn as_dated(&self, host: &dyn Host) -> Result<Option<Reading>> {
        let Self { turn, scene, things } = self;
        let text = material::shortened(&turn.text);
        let is_coming =
            |phrase: &when::Phrase| phrase.range(&scene.now).is_some_and(|(_, end)| end > scene.now.today());
        let names_day = when::mentions(&text, &scene.now).iter().any(|(_, phrase)| is_coming(phrase));
        if !host.reads_well() || !names_day || words::is_question(&text) || Material::find(&turn.text).is_some() {
            return Ok(None);
        }
        let prompt = Prompt::new(turn, things, &[], &scene.now, host.may_see_private());
        let errands = prompt.read_with(|verb| matches!(verb, "add_event" | "remind"), &text, host).await?;
        Ok(errands.map(|errands| Reading { errands, is_doubtful: true, ..Reading::default() }))
    }

    /// The model's errands, or its second choice where the first can't be right, and whether they fit the message.
    async fn errands(&self, prompt: &Prompt<'_>, host: &dyn Host) -> Result<Option<(Vec<Errand>, bool)>> {
        let (text, now) = (material::shortened(&self.turn.text), &self.scene.now);
        let Some(first) = prompt.read(&text, host).await? else { return Ok(None) };
        let first = without_echoes(first, &text);
        let second = match misfit(&first, &text, &self.things, now) {
            Some(verbs) => prompt.read_with(|verb| verbs.has(verb), &text, host).await?,
            None if moves_to_no_time(&first, now) => prompt
                .read_with(|verb| verb != "move", &text, host)
                .await?
                .filter(|again| matches!(again[..], [Errand::Edit(_)])),
            None => return Ok(Some((first, true))),
        };
        let mut errands = second.map_or(first.clone(), |second| without_echoes(second, &text));
        if let Some(verbs @ Verbs::Only(_)) = misfit(&errands, &text, &self.things, now).filter(|_| errands != first) {
            errands = prompt.read_with(|verb| verbs.has(verb), &text, host).await?.unwrap_or(errands);
        }
        // A second choice must not turn a question into a change, or a change into a removal.
        let gains = |test: fn(&Errand) -> bool| errands.iter().any(test) && !first.iter().any(test);
        let is_bolder = gains(Errand::has_consequences) || gains(removes);
        let is_consistent = !is_bolder && misfit(&errands, &text, &self.things, now).is_none();
        Ok(Some((errands, is_consistent)))
    }

    /// Holds errands that lean on the turn before against a reading of the message alone.
    async fn without_carryover(
        &self,
        mut errands: Vec<Errand>,
        is_consistent: bool,
        host: &dyn Host,
    ) -> Result<(Vec<Errand>, bool)> {
        let (turn, now) = (Turn::alone(&self.turn.text), &self.scene.now);
        let prompt = Prompt::new(&turn, &self.things, &[], now, host.may_see_private());
        let (alone, fits) = self.errands(&prompt, host).await?.unwrap_or_default();
        if fits && carryover::stands_alone(&alone, now) {
            return Ok((alone, true));
        }
        let rival = carryover::rival(&turn.text, &self.things, now).filter(|rival| !rival.labels.is_untrusted());
        if let ([Errand::Move(moved)], Some(rival)) = (&mut errands[..], rival) {
            (moved.kind, moved.name) = (kind(&rival), rival.title.as_str().into());
            return Ok((errands, false));
        }
        let is_backed = !errands.iter().any(removes) || alone.iter().any(removes);
        // A removal that only the turn before suggests gives way to what the message adds by itself.
        if !is_backed && fits && alone.iter().any(Errand::has_consequences) {
            return Ok((alone, false));
        }
        Ok((errands, is_consistent && is_backed))
    }

    /// Grounds a reading in the user's words and things. It changes nothing.
    pub async fn resolve(self, reading: &Reading, host: &dyn Host) -> Result<Decision> {
        // While a model read, the things may have changed.
        let things = Some(self.things).filter(|_| reading.is_exact);
        let mut decision = crate::resolve::resolve(reading, &self.turn, self.scene.clone(), things, host).await?;
        if !reading.is_exact || reading.is_talk() {
            decision = crate::tables::refined(decision, &self.turn, &self.scene, host).await?;
        } else if reading.work != Some(crate::Work::Derive) {
            return Ok(decision);
        }
        crate::documents::refined(decision, &self.turn, &self.scene, host).await
    }
}

fn removes(errand: &Errand) -> bool {
    matches!(errand, Errand::Remove(_))
}

/// The offered tools, with the one that was read first.
fn mcp_tools(errands: &[Errand], mut offers: Vec<Offer>) -> Vec<String> {
    let is_read =
        |offer: &Offer| errands.iter().any(|errand| matches!(errand, Errand::Use { tool } if offer.is_named_in(tool)));
    offers.sort_by_key(|offer| !is_read(offer));
    offers.into_iter().map(|offer| offer.name).collect()
}
