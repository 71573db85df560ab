//! From an event and its guests to an invitation.

use std::collections::HashSet;

use chrono::TimeDelta;
use ember_language::wording::{bullets, quoted};
use ember_language::{sentences, when, words};
use ember_protocol::{Labels, ThingId, ToolName};
use ember_tools::mail;
use ember_tools::things::{self, Thing};

use super::ask_recipient;
use super::people::AddressBook;
use crate::errand::mail::Invite;
use crate::resolve::outcome::{Halt, Resolved};
use crate::resolve::scene::Scene;
use crate::resolve::shared::{blocking, plainly};

/// How far ahead an event is looked for.
const HORIZON: TimeDelta = TimeDelta::days(400);

/// The most events that a question lists.
const MOST_CHOICES: usize = 5;

sentences! {
    ask_event() {
        en: "Which event do you mean?", de: "Welchen Termin meinst du?", fr: "De quel événement s'agit-il ?",
        es: "¿A qué evento te refieres?", it: "Quale evento intendi?", pt: "A que evento se refere?",
    }
    no_event() {
        en: "I found no such event on your calendar.", de: "Ich habe keinen solchen Termin in deinem Kalender gefunden.",
        fr: "Je n'ai pas trouvé cet événement dans votre agenda.", es: "No he encontrado ese evento en tu calendario.",
        it: "Non ho trovato quell'evento nel tuo calendario.", pt: "Não encontrei esse evento no seu calendário.",
    }
    no_event_like(name) {
        en: "I found no event like {name} on your calendar.",
        de: "Ich habe keinen Termin wie {name} in deinem Kalender gefunden.",
        fr: "Je n'ai trouvé aucun événement ressemblant à {name} dans votre agenda.",
        es: "No he encontrado ningún evento parecido a {name} en tu calendario.",
        it: "Non ho trovato nessun evento simile a {name} nel tuo calendario.",
        pt: "Não encontrei nenhum evento parecido com {name} no seu calendário.",
    }
}

impl Invite {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        mail::require_sending(&scene.cx).map_err(plainly)?;
        let name = self.event.unwrap_or_default();
        let (mut letter, labels) = blocking(scene, move |scene| {
            let event = event_called(&name, scene)?;
            Ok((mail::invitation(&event.id, &scene.cx)?, Labels::private().with(&event.labels)))
        })
        .await?;
        let mut book = AddressBook::new(scene, self.to.iter());
        let guests = book.look_up(&self.to).await?;
        if !guests.is_empty() {
            letter.to = guests;
        }
        if letter.to.is_empty() {
            return Err(Halt::Ask(ask_recipient(scene.language())));
        }
        Ok(Resolved { labels: labels.with(&book.labels), ..Resolved::new(ToolName::MailSend, &letter) })
    }
}

/// The event that the words name, or else the one last spoken of. Of a series it is the next occurrence.
fn event_called(name: &str, scene: &Scene) -> Result<Thing, Halt> {
    let (now, language) = (&scene.now, scene.language());
    let (phrase, title) = when::read(name, now);
    let is_pointer = words::is_pointer(&title);
    if is_pointer
        && phrase.is_empty()
        && let Some(event) = last_event(scene)?
    {
        return Ok(event);
    }
    let (from, to) = phrase.range(now).unwrap_or((now.today(), now.today() + HORIZON));
    let mut events = things::events(&scene.cx, from, to)?;
    events.retain(|event| event.time.as_ref().is_some_and(|time| time.end > now.time && phrase.fits(time.start, now)));
    let mut seen = HashSet::new();
    events.retain(|event| matches!(&event.id, ThingId::Event { id, .. } if seen.insert(id.clone())));
    if !is_pointer {
        events = words::matching(&title, events, |event| event.title.clone());
    }
    match events.len() {
        0 if is_pointer => Err(Halt::Say(no_event(language))),
        0 => Err(Halt::Say(no_event_like(language, quoted(language, &words::tidy(&title))))),
        1 => Ok(events.remove(0)),
        2..=MOST_CHOICES => {
            let choices = bullets(language, events.iter().map(|event| event.line(now)));
            Err(Halt::Ask(format!("{}\n\n{choices}", ask_event(language))))
        }
        _ => Err(Halt::Ask(ask_event(language))),
    }
}

/// The event of the latest turn, if that was about just one.
fn last_event(scene: &Scene) -> Result<Option<Thing>, Halt> {
    let touched = scene.last.iter().flat_map(|(_, outcome)| &outcome.things);
    let events: Vec<&ThingId> = touched.filter(|id| matches!(id, ThingId::Event { .. })).collect();
    match events[..] {
        [id] => Ok(things::get(&scene.cx, id)?),
        _ => Ok(None),
    }
}
