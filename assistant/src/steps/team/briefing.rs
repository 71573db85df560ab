//! The prompt that all of a team's writers start from. It is the same bytes for each, so the engine reads it once.

use ember_protocol::{Brief, ConditionKind, Language, Result};

use crate::job::Job;
use crate::steps::material::Material;
use crate::steps::prompt::{self, Prompt, prompt};

/// A brief, with the material and the memories that bear on it.
pub(super) struct Briefing {
    pub brief: Brief,
    agent: String,
    /// All that the user gave, and what code made of it.
    pub known: String,
    pub material: Material,
}

impl Briefing {
    /// `agent` is the writers' own prompt.
    pub async fn new(job: &Job, agent: &str) -> Result<Self> {
        let (brief, request) = (job.brief(), &job.spec.description);
        let material = Material::read(job).await?;
        let memories = job.memories(request).await;
        let figures: Vec<String> =
            brief.figures.iter().map(|sum| format!("- {}: {} ({})", sum.name, sum.value, sum.working)).collect();
        let known = [
            prompt::block("My material:", &material.text()),
            prompt::about_user(job, &memories),
            format!("{request}\n\n"),
            conditions(&brief),
            prompt::block("These figures are worked out already:", &figures.join("\n")),
        ];
        Ok(Self { brief, agent: format!("{agent}{}", job.standing_instructions()), known: known.concat(), material })
    }

    /// The question for the outline.
    pub fn for_outline(&self) -> Prompt {
        prompt!("outline", agent = &self.agent, opening = self.opening())
    }

    /// The question for all of a document at once.
    pub fn for_whole(&self, sources: &str, extra: &str) -> Prompt {
        let ask = prompt!("ask_whole", extra = extra).text();
        prompt!("outline", agent = &self.agent, opening = format!("{}{sources}{ask}{}", self.known, self.language()))
    }

    /// A question that follows the outline.
    pub fn after_outline(&self, task: Prompt) -> Prompt {
        let outline = self.brief.outline.join("\n");
        prompt!("part", agent = &self.agent, opening = self.opening(), outline = outline, task = task.text())
    }

    fn opening(&self) -> String {
        let ask = if is_series(&self.brief) {
            prompt!("ask_series", subject = &self.brief.subject)
        } else {
            prompt!("ask_sections")
        };
        format!("{}{}{}", self.known, ask.text(), self.language())
    }

    /// A small model drifts into the language of its instructions.
    fn language(&self) -> String {
        match self.brief.language {
            Language::English => String::new(),
            other => format!(" Write all of it in {}.", ember_language::name(other)),
        }
    }
}

/// Whether the parts are of one kind, as days are.
pub(super) fn is_series(brief: &Brief) -> bool {
    !brief.lines.is_empty()
}

/// A brief's conditions, as a paragraph of a prompt.
pub(in crate::steps) fn conditions(brief: &Brief) -> String {
    // Told of what is needed once, every writer has it.
    let for_all = brief.conditions.iter().filter(|condition| condition.kind != ConditionKind::Include);
    let lines: Vec<String> = for_all.map(|condition| format!("- {}", condition.words)).collect();
    prompt::block("Keep to all of this throughout:", &lines.join("\n"))
}
