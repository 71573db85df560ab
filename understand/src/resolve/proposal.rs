//! In doubt, changes become one question, which a click or a "yes" completes.

use ember_language::words;
use ember_protocol::{Labels, Language, ProposedChange, Question, Result, Task, ToolName};

use super::{Resolver, sentences};

/// More changes than this at once are proposed.
const AT_ONCE: usize = 3;

impl Resolver<'_> {
    pub async fn propose_in_doubt(&mut self) -> Result<()> {
        let changes = self.tasks.iter().filter(|task| matches!(task, Task::Call { .. }) && needs_a_yes(task)).count();
        let is_many = changes + self.more_changes > AT_ONCE && !self.is_exact;
        if !(self.is_doubtful || self.times.is_doubtful || is_many) {
            return Ok(());
        }
        let (proposed, others): (Vec<Task>, Vec<Task>) =
            std::mem::take(&mut self.tasks).into_iter().partition(needs_a_yes);
        self.tasks = others;
        let language = self.scene.language();
        let mut offered = Vec::new();
        for task in proposed {
            let offer = match &task {
                Task::Call { call, blank, .. } => {
                    let mut call = call.clone();
                    if let Some(blank) = blank {
                        call.arguments[&blank.field] = "…".into();
                    }
                    self.host.offer(&call).await
                }
                _ => Ok(sentences::undo_that(language)),
            };
            match offer {
                Ok(offer) => offered.push((offer, task)),
                Err(refusal) => self.tasks.push(Task::Say { text: refusal.message }),
            }
        }
        let Some(question) = proposal(offered, language) else { return Ok(()) };
        // An offer shows titles, some of which someone else may have written.
        let shown = self.things.all.iter().filter(|thing| {
            thing.labels.is_untrusted() && question.text.contains(&ember_language::wording::literal(&thing.title))
        });
        self.shown = shown
            .fold(self.shown.clone().with(&Labels::private()).with(&self.reading.labels), |labels, thing| {
                labels.with(&thing.labels)
            });
        // The first question is the one that the next message answers.
        let first_question = self.tasks.iter().position(|task| matches!(task, Task::Ask { .. }));
        self.tasks.insert(first_question.unwrap_or(self.tasks.len()), Task::Ask { question: Box::new(question) });
        Ok(())
    }

    /// Sets going what the user has agreed to. If that isn't clear, she is asked again.
    pub fn accept(&mut self) {
        let Some(question) = self.turn.question() else { return };
        match agreed(question, &self.turn.text).filter(|_| !self.is_doubtful) {
            Some(tasks) => {
                self.accepts_proposal = true;
                self.tasks.extend(tasks);
            }
            None => {
                self.shown = self.turn.earlier.iter().fold(self.shown.clone(), |shown, turn| shown.with(&turn.labels));
                self.tasks.push(Task::Ask { question: Box::new(question.clone()) });
            }
        }
    }
}

/// The question that proposes some tasks, each with its [offer](crate::Host::offer). Several are numbered.
pub fn proposal(offered: Vec<(String, Task)>, language: Language) -> Option<Question> {
    let (offers, proposed): (Vec<String>, Vec<Task>) = offered.into_iter().unzip();
    let mut changes: Vec<ProposedChange> = Vec::new();
    for (index, offer) in offers.iter().enumerate() {
        let text = offer.trim_matches(['¿', '?', ' ', '\u{a0}', '\u{202f}']);
        match changes.iter_mut().find(|change| change.text == text) {
            Some(same) => same.tasks.push(index),
            None => changes.push(ProposedChange { text: text.into(), tasks: vec![index] }),
        }
    }
    let question = Question { slot: "yes".into(), proposed, ..Question::default() };
    if changes.len() < 2 {
        return Some(Question { text: offers.into_iter().next()?, ..question });
    }
    let lines: String = (1..).zip(&changes).map(|(number, change)| format!("{number}. {}\n", change.text)).collect();
    Some(Question { text: format!("{lines}\n{}", sentences::go_ahead(language)), changes, ..question })
}

/// The tasks that a message agrees to: those of the lines that it numbers, or else all. There are none where it
/// singles some out in other words, which must not be taken for a yes to all.
fn agreed(question: &Question, message: &str) -> Option<Vec<Task>> {
    let Question { proposed, changes, .. } = question;
    if changes.is_empty() || words::is_yes(message) {
        return Some(proposed.clone());
    }
    let Some(lines) = words::picks(message, changes.len()) else {
        return (!words::singles_out(message)).then(|| proposed.clone());
    };
    let indexes = lines.into_iter().flat_map(|line| &changes[line].tasks);
    Some(indexes.filter_map(|&index| proposed.get(index).cloned()).collect())
}

/// Whether a task changes something with no dialog of its own.
fn needs_a_yes(task: &Task) -> bool {
    match task {
        Task::Undo { .. } => true,
        Task::Call { call, .. } => match call.tool.parse() {
            Ok(ToolName::MailSend) => call.arguments["keep"] == true,
            Ok(ToolName::FilesDelete) => false,
            tool => tool.is_ok_and(ToolName::writes),
        },
        _ => false,
    }
}
