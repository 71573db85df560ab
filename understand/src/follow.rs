//! What a message wants of a text that is in view: Ember's last result, a file, or what was pasted.
//!
//! The model answers from the user's own words alone, so the text can't choose what is done with it.

use ember_language::words::{self, Topic};
use ember_protocol::{Labels, Result};

use crate::draw::{self, Source};
use crate::errand::files::ReadFile;
use crate::errand::things::{Add, Event, Remind};
use crate::material::{self, Material};
use crate::prompt::Prompt;
use crate::prompt::fixed::FOLLOW;
use crate::resolve::has_ending;
use crate::things::Things;
use crate::work::QUESTION_SLOT;
use crate::{Errand, Host, Reading, Scene, Turn, Work};

/// The reading of a message that answers the question before a big job.
pub(crate) async fn answer(turn: &Turn, host: &dyn Host) -> Result<Option<Reading>> {
    let Some(question) = turn.question().filter(|question| question.slot == QUESTION_SLOT) else { return Ok(None) };
    let labels = turn.earlier.as_ref().map(|earlier| earlier.labels.clone()).unwrap_or_default();
    let asked = format!("Ember asked: {}\n{}", question.text, material::shortened(&turn.text));
    let is_answer = FOLLOW.pick(asked, &["answer", "other"], &labels, host).await? == Some("answer");
    Ok(is_answer.then(|| Reading::work(Work::Answered)))
}

/// The reading that takes the place of some errands, if the message is about a file or about the last result.
pub(crate) async fn read(
    errands: &[Errand],
    prompt: &Prompt<'_>,
    turn: &Turn,
    scene: &Scene,
    things: &Things,
    host: &dyn Host,
) -> Result<Option<Reading>> {
    let files = files(&turn.text, scene);
    let result = turn.result.as_ref().filter(|_| files.is_empty());
    if files.is_empty() && result.is_none() || Material::find(&turn.text).is_some_and(|material| material.is_pasted()) {
        return Ok(None);
    }
    let instruction = material::shortened(&turn.text);
    if matches!(errands, [Errand::Write(_) | Errand::Talk {}])
        && !scene.cx.attachments.is_empty()
        && let Some(errand) = destination(&instruction, prompt, host).await?
        && let Some(source) = read_files(files.clone(), scene, host).await?
    {
        return draw::read(&errand, &source, &instruction, &scene.now, host).await.map(Some);
    }
    let adding = errands.iter().find_map(|errand| Some((errand, target(errand)?)));
    let names_a_thing = !things.named_in(&turn.text, &scene.now).is_empty();
    let choices = match (adding, errands) {
        (Some((_, target)), _) if result.is_none() => vec![target, "other"],
        (Some((errand, target)), _) if !is_whole(errand, turn, scene) => vec![target, "change", "use", "other"],
        (Some(_), _) => return Ok(None),
        _ if result.is_none() => return Ok(None),
        (_, [Errand::Show(_) | Errand::Documents(_) | Errand::Calc(_)]) => vec!["use", "other"],
        (_, [Errand::Move(_) | Errand::Edit(_) | Errand::Remove(_) | Errand::EditNote(_)]) if !names_a_thing => {
            vec!["change", "other"]
        }
        (_, [only]) if only.tool().is_none() && !only.has_consequences() => vec!["change", "use", "other"],
        _ => return Ok(None),
    };
    let errand = match (FOLLOW.pick(instruction.clone(), &choices, &Labels::default(), host).await?, adding) {
        (Some("change"), _) => return Ok(Some(Reading::work(Work::Revise))),
        (Some("use"), _) => return Ok(Some(Reading::work(Work::Derive))),
        (Some(choice), Some((errand, target))) if choice == target => errand,
        _ => return Ok(None),
    };
    let source = match result {
        Some((text, labels)) => Source::result(text, labels),
        None => match read_files(files, scene, host).await? {
            Some(source) => source,
            None => return Ok(None),
        },
    };
    draw::read(errand, &source, &instruction, &scene.now, host).await.map(Some)
}

/// The errand that a text is to fill, where the instruction says where its things go and the reader missed that.
pub(crate) async fn destination(instruction: &str, prompt: &Prompt<'_>, host: &dyn Host) -> Result<Option<Errand>> {
    let places = [
        (Topic::Event, Errand::AddEvent(Event::default())),
        (Topic::Reminder, Errand::Remind(Remind { what: Default::default(), when: None })),
        (Topic::List, Errand::AddItem(Add { items: Vec::new(), list: None })),
    ];
    let Some((_, errand)) = places.into_iter().find(|(topic, _)| topic.is_in(instruction)) else { return Ok(None) };
    let choices: Vec<&str> = target(&errand).into_iter().chain(["change", "use", "other"]).collect();
    let choice = FOLLOW.pick(instruction.into(), &choices, &Labels::default(), host).await?;
    if choice != target(&errand) || !matches!(errand, Errand::AddItem(_)) {
        return Ok((choice == target(&errand)).then_some(errand));
    }
    // The reader says which list.
    let read = prompt.read_with(|verb| verb == "add_item", instruction, host).await?;
    Ok(read.unwrap_or_default().into_iter().find(draw::can_fill).or(Some(errand)))
}

/// The choice that says that the things for an errand are in the text.
fn target(errand: &Errand) -> Option<&'static str> {
    match errand {
        Errand::AddEvent(_) => Some("events"),
        Errand::AddItem(_) => Some("items"),
        Errand::Remind(_) => Some("reminders"),
        _ => None,
    }
}

/// Whether the user names an event or a reminder herself, with its day, and points at nothing.
fn is_whole(errand: &Errand, turn: &Turn, scene: &Scene) -> bool {
    let has_time =
        !matches!(errand, Errand::AddItem(_)) && ember_language::when::read(&turn.text, &scene.now).0.has_hour();
    let is_from_text = turn.result.as_ref().is_some_and(|(text, _)| {
        let title = words::stems(text.lines().next().unwrap_or_default());
        crate::notation::quotes(errand).iter().flat_map(|quote| words::stems(quote)).any(|stem| title.contains(&stem))
    });
    has_time && !is_from_text && !Topic::Pointing.is_in(&turn.text)
}

/// The names of the attached files, or else of those in a message.
fn files(message: &str, scene: &Scene) -> Vec<String> {
    let attached = scene.cx.attachments.iter().filter_map(|file| Some(file.file_name()?.to_str()?.to_owned()));
    let words = message.split_whitespace().map(words::tidy);
    match attached.collect::<Vec<_>>() {
        none if none.is_empty() => words.filter(|word| has_ending(word) && !word.contains('@')).collect(),
        attached => attached,
    }
}

/// The files' text, read through the gate. There is none if one of them can't be read.
async fn read_files(names: Vec<String>, scene: &Scene, host: &dyn Host) -> Result<Option<Source>> {
    let (mut texts, mut labels) = (Vec::new(), Labels::default());
    for name in names {
        let Ok(call) = (ReadFile { name: name.as_str().into(), about: None }).resolve(scene).await else {
            return Ok(None);
        };
        let Some((text, own)) = host.look(&call).await? else { return Ok(None) };
        texts.push(text);
        labels.join(&own);
    }
    Ok(Some(Source::file(texts.join("\n\n"), labels)))
}
