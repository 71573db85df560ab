//! A step that a person or a capable model specified in words.

use ember_protocol::{Result, Verdict, WorkKind};

use super::assignment::Assignment;
use super::prompt::{self, prompt};
use super::sources::{self, SEARCHES, UNSOURCED};
use super::{prose, review, tool_loop, understand};
use crate::agents::Role;
use crate::job::{Author, Performed};
use crate::placement::Need;
use crate::quality::{self, Rules};

/// Does what the step's description and type ask for.
pub(super) async fn perform(assignment: &Assignment<'_>) -> Result<Performed> {
    let (job, spec) = (assignment.job, &assignment.job.spec);
    if spec.kind == WorkKind::Validation && !job.inputs.is_empty() {
        let is_supervisor = assignment.agent().has_role(Role::Supervisor);
        return Ok(Performed::done(if is_supervisor {
            supervise(assignment).await?
        } else {
            review::criticize(assignment).await?
        }));
    }
    let tools = &spec.constraints.tools_allowed;
    if !tools.is_empty() && job.model_info(Need::Hard).abilities.plans {
        return tool_loop::run(assignment).await;
    }
    let is_look_up = |tool: &str| SEARCHES.contains(&tool) || tool == "web.fetch";
    if spec.kind == WorkKind::ToolExecution || !tools.iter().all(|tool| is_look_up(tool)) {
        let is_needed = spec.kind == WorkKind::ToolExecution;
        if let Some(performed) = understand::step(assignment, is_needed, |tool| !is_look_up(tool)).await? {
            return Ok(performed);
        }
    }

    // A description from a plan file is the user's own words, and nothing else goes into the query.
    let author = if job.run.conversation.is_none() { Author::User } else { Author::Model };
    let Some(sources) = sources::look_up(assignment, &spec.description, author).await? else {
        return Ok(Performed::Waiting);
    };
    let (agent, need) = match spec.kind {
        WorkKind::Synthesis if assignment.agent().name.as_str() == "synthesis" => (job.persona(), Need::Hard),
        WorkKind::Synthesis => (assignment.agent().prompt.clone(), Need::Hard),
        _ => (assignment.agent().prompt.clone(), Need::Work),
    };
    let question =
        prompt::briefed(job, prompt!("step", agent = agent, sources = sources.block()), &spec.description, need)
            .await?;
    let rules = Rules::from_criteria(&spec.success_criteria).and(Rules::from_request(&spec.description));
    let told =
        [vec![spec.description.clone(), prompt::given(job, &[])], spec.success_criteria.clone(), prompt::inputs(job)];
    let told = told.concat().join("\n");
    let has_sources = sources.texts().next().is_some();
    let rules = if has_sources { rules.grounded_in(sources.texts().chain([told.as_str()])) } else { rules };
    let request = question.request(job, need, prompt::reply_tokens(job, need));
    let mut text = quality::write(job, request, need, &rules).await?.trim().to_owned();
    if !tools.is_empty() && !has_sources {
        job.caveat(UNSOURCED);
        text = prose::with_placeholders(&text, &told);
    }
    // Citations would spoil JSON or a set ending. The step's report lists the sources either way.
    let cited = sources.cite(job, &text);
    Ok(Performed::done(if rules.is_spoiled(&text, &cited) { text } else { cited }))
}

/// Checks the inputs against the step's criteria. Code gives the verdicts, and the model only an opinion.
async fn supervise(assignment: &Assignment<'_>) -> Result<String> {
    let job = assignment.job;
    let rules = Rules::from_criteria(&job.spec.success_criteria);
    let (mut lines, mut is_decided) = (Vec::new(), !job.spec.success_criteria.is_empty());
    for input in &job.inputs {
        let Some(text) = prompt::result(input) else {
            lines.push(format!("- {}: it has no result to check.", input.id));
            continue;
        };
        for check in rules.check(text) {
            is_decided &= check.verdict != Verdict::Unchecked;
            let verdict = match (check.verdict, &check.detail) {
                (Verdict::Passed, _) => "passed.".into(),
                (Verdict::Failed, detail) => format!("failed. {}", detail.as_deref().unwrap_or_default()),
                (Verdict::Unchecked, _) => "unchecked.".into(),
            };
            lines.push(format!("- {}, “{}”: {}", input.id, check.criterion, verdict.trim_end()));
            job.report(|report| report.checks.push(check));
        }
    }
    if !is_decided {
        let question = prompt::briefed(
            job,
            prompt!("step", agent = &assignment.agent().prompt),
            &job.spec.description,
            Need::Hard,
        )
        .await?;
        let opinion = prompt::ask(job, question.request(job, Need::Hard, 200), Need::Hard).await?;
        lines.push(format!("\nThe model's opinion, which is not a check: {}", prose::finished(&opinion)));
    }
    Ok(lines.join("\n").trim().to_owned())
}
