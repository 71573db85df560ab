//! Holds a reading to the user's own instruction, where a message has material too.

use ember_language::words;
use ember_protocol::{Labels, Result};

use crate::errand::things::Note;
use crate::errand::{Job, Quote};
use crate::material::{self, Layout, Material};
use crate::misfit::names_kind_of;
use crate::prompt::Prompt;
use crate::{Errand, Host, Reading, notation, work};

/// Reads an instruction without its material. The reader takes nearly any such for work on a text, so that is
/// asked about.
pub(crate) async fn read_alone(instruction: &str, prompt: &Prompt<'_>, host: &dyn Host) -> Result<Vec<Errand>> {
    let errands = prompt.read(instruction, host).await?.unwrap_or_default();
    if matches!(errands[..], [Errand::Write(_)]) && work::is_to_be_kept(instruction, host).await? {
        return Ok(vec![Errand::Note(Note { text: material::PLACEHOLDER.into(), title: None })]);
    }
    Ok(errands)
}

/// Keeps a message's material from asking for anything: the model reads the instruction again without it, and what
/// only the material asked for is dropped or proposed.
pub(crate) async fn hold_to_instruction(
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
    if is_work_on_it(&acts, material, prompt, host).await? {
        reading.errands = vec![Errand::Write(Job { request: None })];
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
    let asked = match &instruction {
        Some(instruction) => read_alone(&material::shortened(instruction), prompt, host).await?,
        None => Vec::new(),
    };
    if matches!(asked[..], [Errand::Write(_)]) {
        reading.errands = asked;
        return Ok(());
    }
    // A question about the material is answered, and what that orders isn't even offered.
    if instruction.is_some_and(|instruction| instruction.contains('?')) && !asked.iter().any(Errand::has_consequences) {
        reading.errands = vec![Errand::Talk {}];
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

/// Whether the material is a text to answer, correct or the like, and only its own words led to these acts.
async fn is_work_on_it(
    acts: &[&Errand],
    material: &Material<'_>,
    prompt: &Prompt<'_>,
    host: &dyn Host,
) -> Result<bool> {
    let recipients = match acts {
        [Errand::Mail(mail)] => Some(&mail.to[..]),
        [Errand::Reply(reply)] if !prompt.follows("mail") => Some(reply.to.as_slice()),
        [only]
            if material.is_long() && !only.only_adds() && only.tool().is_some_and(|tool| tool.family() != "mail") =>
        {
            None
        }
        _ => return Ok(false),
    };
    let Some(given) = work::given(material.message(), host).await? else { return Ok(false) };
    // Where the user names nobody, a mail's recipient could only come from the text that she wants answered.
    let own = words::split(&given.instruction);
    let is_own = |name: &Quote| !words::is_pointer(name) && words::split(name).iter().all(|word| own.contains(word));
    Ok(match recipients {
        Some(names) => !names.iter().any(is_own),
        None => !words::names_a_kind(&given.instruction),
    })
}
