//! From a message to its errands: by an exact form, as plain talk, or by the model under a grammar.

use std::path::PathBuf;
use std::sync::Arc;

use ember_language::{Language, words};
use ember_models::Embedder;
use ember_protocol::{Labels, Result};
use parking_lot::Mutex;

use crate::exact::{self, Fit};
use crate::material::{self, Layout, Material};
use crate::mcp::{Descriptions, Offer};
use crate::misfit::{misfit, names_kind_of, without_echoes};
use crate::prompt::Prompt;
use crate::talk::Classifier;
use crate::things::{Things, blocking};
use crate::{Errand, Host, Scene, Turn, notation};

/// From this likelihood on, a message is taken for plain talk.
const PLAINLY_TALK: f32 = 0.8;
/// The same, for one that names a thing of the user's or follows an errand.
const TALK_ALL_THE_SAME: f32 = 0.98;

/// What a message was read as.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub errands: Vec<Errand>,
    /// Its changes are only to be proposed.
    pub is_doubtful: bool,
    /// The labels of the text that its quotes are from.
    pub labels: Labels,
    /// Code read it, so there is nothing to ground.
    pub(crate) is_exact: bool,
    /// The MCP tools that fit the message, the best first.
    pub mcp_tools: Vec<String>,
}

impl Reading {
    fn exact(errands: Vec<Errand>) -> Self {
        Self { errands, is_doubtful: false, labels: Labels::default(), is_exact: true, mcp_tools: Vec::new() }
    }

    fn talk() -> Self {
        Self::exact(vec![Errand::Talk {}])
    }
}

/// Reads messages. Nothing is loaded until it is needed.
#[derive(Clone)]
pub struct Reader(Arc<Shared>);

struct Shared {
    embedder: Arc<dyn Embedder>,
    folder: PathBuf,
    classifier: Mutex<Option<Arc<Classifier>>>,
    descriptions: Descriptions,
}

impl Reader {
    /// A reader that keeps its classifier's weights in `folder`.
    pub fn new(embedder: Arc<dyn Embedder>, folder: PathBuf) -> Self {
        Self(Arc::new(Shared { embedder, folder, classifier: Mutex::default(), descriptions: Descriptions::default() }))
    }

    /// Loads the classifier, or trains it, which takes some seconds. It blocks.
    pub fn warm(&self) -> Result<()> {
        self.0.odds_of_talk("hello").map(drop)
    }

    /// The reading of a message that is an exact form. It needs no model, and no embedder.
    /// With `or_likely`, for when no model reads well, a form that fits less surely counts too.
    pub async fn exactly(&self, turn: &Turn, scene: &Scene, or_likely: bool) -> Result<Option<Reading>> {
        let found = exact::read(turn, scene, &things(turn, scene).await?);
        Ok(found.filter(|(_, fit)| or_likely || *fit == Fit::Sure).map(|(errands, _)| Reading::exact(errands)))
    }

    /// The empty reading of a message that is so plainly talk that no model need read it.
    pub async fn plain_talk(&self, turn: &Turn, scene: &Scene) -> Result<Option<Reading>> {
        if turn.question().is_some() || ember_language::is_foreign(&turn.text) {
            return Ok(None);
        }
        let (odds, offers) = self.first_look(turn).await;
        let follows_work = turn.earlier.as_ref().is_some_and(|earlier| !earlier.tools.is_empty() || earlier.had_a_team);
        let is_plain = match odds {
            _ if !offers.is_empty() => false,
            TALK_ALL_THE_SAME.. => true,
            PLAINLY_TALK.. => !follows_work && things(turn, scene).await?.named_in(&turn.text, &scene.now).is_empty(),
            _ => false,
        };
        Ok(is_plain.then(|| Reading::exact(Vec::new())))
    }

    /// Has the model read a message.
    pub async fn read(&self, turn: &Turn, scene: &Scene, host: &dyn Host) -> Result<Reading> {
        let things = things(turn, scene).await?;
        let (odds, offers) = self.first_look(turn).await;
        let is_weak = !host.reads_well();
        if is_weak
            && odds > 0.5
            && offers.is_empty()
            && turn.question().is_none()
            && scene.language() == Language::English
        {
            // The classifier is the better judge of the two.
            return Ok(Reading::talk());
        }
        let prompt = Prompt::new(turn, &things, &offers, &scene.now, host.may_see_private());
        let message = material::shortened(&turn.text);
        let Some(errands) = prompt.read(&message, host).await? else {
            return Ok(
                exact::read(turn, scene, &things).map_or_else(Reading::talk, |(errands, _)| Reading::exact(errands))
            );
        };
        let mut errands = without_echoes(errands, &message);
        let acted = errands.iter().any(Errand::has_consequences);
        if let Some(verb) = misfit(&errands, &message, &things, &scene.now) {
            errands = prompt
                .read_without(&verb, &message, host)
                .await?
                .map_or(errands, |again| without_echoes(again, &message));
        }
        // A second choice must not turn a question into a change.
        let is_consistent = misfit(&errands, &message, &things, &scene.now).is_none()
            && (acted || !errands.iter().any(Errand::has_consequences));
        let is_grounded = errands.iter().flat_map(notation::quotes).all(|quote| prompt.backs(&quote, &turn.text));
        let mut reading = Reading {
            is_doubtful: is_weak || !is_grounded || !is_consistent,
            labels: Labels { private: errands.iter().any(|errand| prompt.leaks(errand)), ..Labels::default() },
            is_exact: false,
            mcp_tools: mcp_tools(&errands, offers),
            ..Reading::exact(errands)
        };
        if is_weak && reading.errands.contains(&Errand::Cannot {}) {
            return Ok(Reading::talk());
        }
        if let Some(material) = Material::find(&turn.text) {
            hold_to_instruction(&mut reading, &material, &prompt, host).await?;
        }
        Ok(reading)
    }

    /// The likelihood that a message is talk, and the MCP tools that fit it. With no embedder, every message is read.
    async fn first_look(&self, turn: &Turn) -> (f32, Vec<Offer>) {
        let (shared, text, tools) = (self.0.clone(), material::shortened(&turn.text), turn.mcp_tools.clone());
        let look =
            move || Ok((shared.odds_of_talk(&text)?, shared.descriptions.fitting(&text, &tools, &*shared.embedder)?));
        blocking(look).await.unwrap_or_default()
    }
}

impl Shared {
    fn odds_of_talk(&self, text: &str) -> Result<f32> {
        let mut slot = self.classifier.lock();
        let classifier = match &*slot {
            Some(classifier) => classifier.clone(),
            None => slot.insert(Arc::new(Classifier::open(&*self.embedder, &self.folder)?)).clone(),
        };
        drop(slot);
        classifier.odds(text, &*self.embedder)
    }
}

pub(crate) async fn things(turn: &Turn, scene: &Scene) -> Result<Things> {
    Things::load(scene, turn.question().map_or(&[], |question| &question.choices)).await
}

/// The offered tools, with the one that was read first.
fn mcp_tools(errands: &[Errand], mut offers: Vec<Offer>) -> Vec<String> {
    let is_read =
        |offer: &Offer| errands.iter().any(|errand| matches!(errand, Errand::Use { tool } if offer.is_named_in(tool)));
    offers.sort_by_key(|offer| !is_read(offer));
    offers.into_iter().map(|offer| offer.name).collect()
}

/// Keeps a message's material from asking for anything: the model reads the instruction again without it, and what
/// only the material asked for is dropped or proposed.
async fn hold_to_instruction(
    reading: &mut Reading,
    material: &Material<'_>,
    prompt: &Prompt<'_>,
    host: &dyn Host,
) -> Result<()> {
    let acts: Vec<&Errand> = reading.errands.iter().filter(|errand| errand.has_consequences()).collect();
    let instruction = material.instruction();
    let own = words::split(instruction.as_deref().unwrap_or_default());
    let is_outside =
        |quote: &String| material.is_all(quote) || words::split(quote).iter().all(|word| own.contains(word));
    let only_names = |errand: &&Errand| {
        let quotes = notation::quotes(errand);
        quotes.iter().any(|quote| !words::is_pointer(quote)) && quotes.iter().all(is_outside)
    };
    if acts.is_empty() || (material.layout == Layout::Quoted && !material.is_pasted() && acts.iter().all(only_names)) {
        return Ok(());
    }
    // "Save a note: …" on one line says what the material is for, with no second reading.
    let is_named =
        |errand: &&Errand| instruction.as_ref().is_some_and(|instruction| names_kind_of(errand, instruction));
    if !material.is_pasted() && acts.iter().all(is_named) {
        if let ([Errand::Note(note)], Layout::Introduced) = (&mut reading.errands[..], material.layout) {
            note.text = material.text().into();
            note.title.take_if(|title| !words::split(title).iter().all(|word| own.contains(word)));
        }
        return Ok(());
    }
    let asked = match instruction {
        Some(instruction) => prompt.read(&material::shortened(&instruction), host).await?.unwrap_or_default(),
        None => Vec::new(),
    };
    if matches!(asked[..], [Errand::Write(_)]) {
        reading.errands = asked;
        return Ok(());
    }
    // The instruction asks for each of them, and the material only fills them in.
    let is_asked = |errand: &&Errand| {
        let is_same = |other: &Errand| std::mem::discriminant(*errand) == std::mem::discriminant(other);
        asked.contains(errand)
            || (errand.only_adds()
                && asked.iter().any(|other| is_same(other) || !material.is_pasted() && other.tool().is_some()))
    };
    if !acts.iter().all(is_asked) || (material.is_pasted() && acts.len() > asked.len()) {
        reading.is_doubtful = true;
        if material.is_pasted() || acts.iter().any(|errand| !errand.tool().is_some_and(|tool| tool.writes())) {
            reading.labels.join(&Labels::untrusted("the text in your message"));
        }
    }
    for text in reading.errands.iter_mut().filter_map(Errand::dictation) {
        if material.begins_with(text) || words::split(text) == ["text"] {
            *text = material.text().into();
        }
    }
    Ok(())
}
