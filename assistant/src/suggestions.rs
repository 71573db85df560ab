//! The likely next step after a reply. Code offers what it knows to work, and the context agent adds questions.

use chrono::TimeDelta;
use ember_language::when::Now;
use ember_mind::MatterKind;
use ember_protocol::{Action, BackgroundAgent, Message, Moment, Result, Role, RunId, RunStatus, ToolName};
use ember_tools::{Context, calendar, things};

use crate::brief;
use crate::core::Core;

const MOST: usize = 3;
/// How far ahead a day that the user has told of is offered to the calendar.
const DATED_WITHIN: TimeDelta = TimeDelta::days(366);

ember_language::sentences! {
    remind_before(event) {
        en: "Remind me an hour before {event}", de: "Erinnere mich eine Stunde vor {event}",
        fr: "Rappelle-moi une heure avant {event}", es: "Avísame una hora antes de {event}",
        it: "Avvisami un'ora prima di {event}", pt: "Lembra-me uma hora antes de {event}",
    }
    add_to_calendar(name, day) {
        en: "Add {name} to my calendar {day}", de: "Trag {name} {day} in meinen Kalender ein",
        fr: "Ajoute {name} à mon agenda {day}", es: "Añade {name} a mi calendario {day}",
        it: "Aggiungi {name} al mio calendario {day}", pt: "Adiciona {name} ao meu calendário {day}",
    }
    add_to_list(plan) {
        en: "Add {plan} to my to-do list", de: "Setz {plan} auf meine Aufgabenliste",
        fr: "Ajoute {plan} à ma liste de tâches", es: "Añade {plan} a mi lista de tareas",
        it: "Aggiungi {plan} alla lista delle cose da fare", pt: "Adiciona {plan} à minha lista de tarefas",
    }
    save_as_note() {
        en: "Save that as a note", de: "Speichere das als Notiz", fr: "Enregistre ça dans une note",
        es: "Guarda eso en una nota", it: "Salva questo in una nota", pt: "Guarda isso numa nota",
    }
}

/// What the user may want to say after a run. It blocks.
pub(crate) fn after(core: &Core, run: &RunId) -> Result<Vec<String>> {
    let (store, mind) = (&core.state.store, &core.mind);
    let messages = store.messages_of_run(run)?;
    let Some(said) = messages.iter().find(|message| message.role == Role::User) else { return Ok(Vec::new()) };
    let is_asking = store.steps(run)?.iter().any(|step| step.report.question.is_some());
    let is_untimely = mind.is_after_hard_news()? || ember_mind::crisis(&said.text).is_some();
    if !mind.is_on(BackgroundAgent::Context)
        || store.run(run)?.status != RunStatus::Completed
        || is_asking
        || is_untimely
    {
        return Ok(Vec::new());
    }
    let language = ember_language::detect(&said.text).map_or_else(|| mind.language(), Ok)?;
    let cx = Context { language, ..core.tool_context(None) };
    let actions = store.actions(run)?;
    let own = actions.iter().filter(|record| !record.labels.is_untrusted());
    let mut suggestions: Vec<String> = match &actions[..] {
        [_] => own.filter_map(|record| reminder_for(&record.action, &cx.now())).collect(),
        _ => Vec::new(),
    };
    if actions.is_empty() {
        suggestions.extend(from_what_was_said(core, &cx, said)?);
        suggestions.extend(store.has_result(run)?.then(|| save_as_note(language)));
    }
    suggestions.extend(mind.next_questions(&said.id)?);
    suggestions.truncate(MOST);
    Ok(suggestions)
}

/// A reminder for a single event that was just added with no alert, if there is time for one.
fn reminder_for(action: &Action, now: &Now) -> Option<String> {
    let is_new_event = action.tool == ToolName::CalendarAdd.as_str() && action.has_changed_something();
    let event: calendar::Add = ember_tools::arguments(&action.arguments).ok().filter(|_| is_new_event)?;
    let is_ahead = matches!(event.start, Moment::Time(start) if start > now.time + TimeDelta::hours(2));
    (is_ahead && event.alert_minutes.is_none() && event.repeats.is_none())
        .then(|| remind_before(now.language, event.title))
}

/// A place in the calendar for a day that the message told of, or on the to-do list for what it left open.
fn from_what_was_said(core: &Core, cx: &Context, said: &Message) -> Result<Vec<String>> {
    let (now, mut suggestions) = (cx.now(), Vec::new());
    for dated in core.mind.dated(now.today(), now.today() + DATED_WITHIN)? {
        let is_from_here = dated.fact.source.as_ref().is_some_and(|source| source.message == said.id);
        if let Some(name) = dated.name.as_ref().filter(|_| is_from_here)
            && !brief::is_on_calendar(&dated, &things::events(cx, dated.day, dated.day + TimeDelta::days(1))?)
        {
            suggestions.push(add_to_calendar(now.language, name, now.day(dated.day)));
        }
    }
    let plan =
        core.mind.matters()?.into_iter().find(|matter| matter.message == said.id && matter.kind == MatterKind::Plan);
    suggestions.extend(plan.filter(|_| suggestions.is_empty()).map(|plan| add_to_list(now.language, plan.words)));
    Ok(suggestions)
}
