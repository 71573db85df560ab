//! `ember run`, `runs`, `resume`, `approve` and `deny`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use ember_assistant::Assistant;
use ember_protocol::{
    ChooseMode, Decision, Error, GetRun, ListRuns, Mode, Result, ResumeRun, Run, RunId, Shape, StepId,
};

use crate::output::{self, Exit, Format, name};
use crate::watch;

#[derive(Args)]
pub struct RunPlan {
    /// A JSON array of work specifications, or a single one
    plan: PathBuf,
    /// Only validate it, and show its waves and critical path
    #[arg(long)]
    check: bool,
    /// economy, balanced or performance
    #[arg(long, value_parser = output::word::<Mode>)]
    mode: Option<Mode>,
}

#[derive(Subcommand)]
pub enum Runs {
    /// List runs, newest first
    List {
        /// List only so many
        #[arg(long)]
        limit: Option<u32>,
    },
    /// Show one run with its steps
    Show { id: String },
}

#[derive(Args)]
pub struct Resume {
    id: String,
    /// The mode to go on in, for a run that waits for that choice
    #[arg(long, value_parser = output::word::<Mode>)]
    mode: Option<Mode>,
}

#[derive(Args)]
pub struct Settle {
    /// The action's id, or its run's where just one action waits or all are of one proposal
    id: String,
}

impl RunPlan {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let plan = ember_assistant::plan::read(&self.plan)?;
        if self.check {
            return format.print(&ember.check_plan(plan).await?, describe_shape);
        }
        Ok(watch::exit(&watch::follow(ember, ember.run_plan(plan, self.mode), format).await?))
    }
}

impl Runs {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::List { limit } => {
                let runs = ember.run(ListRuns { limit: limit.unwrap_or(u32::MAX) }).await?;
                format.print_list(&runs, "There are no runs yet.", heading)
            }
            Self::Show { id } => format.print(&ember.run(GetRun { run: id.into() }).await?, describe),
        }
    }
}

impl Resume {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let run = RunId::from(self.id);
        let start = async {
            match self.mode {
                Some(mode) => ember.run(ChooseMode { run: run.clone(), mode }).await?,
                None => ember.run(ResumeRun { run: run.clone() }).await?,
            }
            Ok(run)
        };
        Ok(watch::exit(&watch::follow(ember, start, format).await?))
    }
}

impl Settle {
    pub async fn run(self, ember: &Assistant, decision: Decision, format: Format) -> Result<Exit> {
        let actions = ember.waiting_actions(&self.id)?;
        let start = async {
            ember.decide(&actions, decision)?;
            for action in &actions {
                let settled = format!("You {} {} {:#}", decision.in_the_past(), action.tool, action.arguments);
                if format == Format::Json {
                    output::note(settled)
                } else {
                    crate::terminal::above_status(|| output::line(settled))
                }
            }
            let run = actions.first().and_then(|action| action.run.clone());
            run.ok_or_else(|| Error::not_found("That action belongs to no run."))
        };
        Ok(watch::exit(&watch::follow(ember, start, format).await?))
    }
}

fn heading(run: &Run) -> String {
    let request = ember_assistant::without_secrets(&run.request);
    let request: String = request.lines().next().unwrap_or_default().chars().take(60).collect();
    format!(
        "{}  {}  {:9}  {:8}  {request}",
        run.id,
        run.started.format("%Y-%m-%d %H:%M"),
        name(run.status),
        name(run.strategy)
    )
}

fn describe(run: &Run) -> String {
    let mut lines = vec![heading(run)];
    lines.extend(run.conversation.iter().map(|id| format!("Conversation: {id}")));
    for step in &run.steps {
        let took = step.started.zip(step.finished).map(|(from, to)| format!(", {:.1} s", (to - from).as_seconds_f64()));
        let problem = step.error.as_ref().map(|error| format!(": {error}")).unwrap_or_default();
        let (id, status, attempts) = (&step.id, name(step.status), step.attempts);
        lines.push(format!("  step {id}: {status}, attempts {attempts}{}{problem}", took.unwrap_or_default()));
    }
    lines.extend(run.actions.iter().map(|a| format!("  action {}: {}, {}", a.id, name(a.status), a.summary)));
    if run.steps.len() > 1 {
        lines.push(describe_shape(&run.shape));
        lines.push(format!("Coordination: {:.0}% of the time", run.coordination_share * 100.0));
    }
    lines.push(format!("\n{}", run.reply));
    lines.extend(watch::under_reply(run).into_iter().chain(watch::way_out(run)));
    lines.join("\n").trim_end().into()
}

fn describe_shape(shape: &Shape) -> String {
    let join = |ids: &[StepId], by| ids.iter().map(StepId::as_str).collect::<Vec<_>>().join(by);
    let waves: String = (1..).zip(&shape.waves).map(|(n, wave)| format!("Wave {n}: {}\n", join(wave, ", "))).collect();
    format!("{waves}Critical path: {}\nMean width: {:.2}", join(&shape.critical_path, " → "), shape.mean_width)
}
