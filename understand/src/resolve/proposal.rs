//! In doubt, changes become one question, which a click or a "yes" completes.

use ember_protocol::{Labels, Question, Result, Task, ToolName};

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
        let (mut offers, mut kept) = (Vec::new(), Vec::new());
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
                Ok(offer) => {
                    offers.extend((!offers.contains(&offer)).then_some(offer));
                    kept.push(task);
                }
                Err(refusal) => self.tasks.push(Task::Say { text: refusal.message }),
            }
        }
        let text = match &offers[..] {
            [] => return Ok(()),
            [only] => only.clone(),
            several => {
                let lines: Vec<String> = several
                    .iter()
                    .map(|offer| format!("- {}", offer.trim_matches(['¿', '?', ' ', '\u{a0}', '\u{202f}'])))
                    .collect();
                format!("{}\n\n{}", lines.join("\n"), sentences::go_ahead(language))
            }
        };
        // An offer shows titles, some of which someone else may have written.
        let shown = self.things.all.iter().filter(|thing| {
            thing.labels.is_untrusted() && text.contains(&ember_language::wording::literal(&thing.title))
        });
        self.shown = shown
            .fold(self.shown.clone().with(&Labels::private()).with(&self.reading.labels), |labels, thing| {
                labels.with(&thing.labels)
            });
        let question = Question { slot: "yes".into(), text, errand: None, choices: Vec::new(), proposed: kept };
        // The first question is the one that the next message answers.
        let first_question = self.tasks.iter().position(|task| matches!(task, Task::Ask { .. }));
        self.tasks.insert(first_question.unwrap_or(self.tasks.len()), Task::Ask { question: Box::new(question) });
        Ok(())
    }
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
