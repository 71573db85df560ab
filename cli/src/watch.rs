//! Follows a run to its end: progress, the streamed reply, and what stands under it.

use std::collections::BTreeMap;
use std::io::IsTerminal;

use console::Term;
use ember_assistant::Assistant;
use ember_protocol::{
    Action, ActionStatus, ChooseMode, Error, Event, ModelPhase, ModelState, Money, Result, Run, RunId, RunStatus,
    StepId, StepStatus, StopRun, Strategy, Task,
};
use indicatif::HumanBytes;

use crate::output::{self, Exit, Format};
use crate::{models, terminal};

/// Starts a run, follows it, and prints it. Ctrl+C stops it.
pub async fn follow(ember: &Assistant, start: impl Future<Output = Result<RunId>>, format: Format) -> Result<Run> {
    let mut events = ember.events();
    let mut screen = Screen { format, ..Screen::default() };
    terminal::status("Thinking");
    let mut running = std::pin::pin!(async { settle(ember, &start.await?).await });
    let run = loop {
        tokio::select! {
            biased;
            Ok(event) = events.recv() => screen.show(event),
            run = &mut running => break run,
            _ = tokio::signal::ctrl_c() => {
                let Some(run) = screen.run.clone() else { break Err(Error::stopped()) };
                ember.run(StopRun { run: run.clone() }).await?;
                break ember.settled(&run).await;
            }
        }
    };
    terminal::clear_status();
    screen.finish(run.as_ref().map_err(Error::clone)?)?;
    if format == Format::Text {
        models::mention_better(ember).await;
    }
    run
}

/// The exit code that a run's state stands for.
pub fn exit(run: &Run) -> Exit {
    match run.status {
        RunStatus::Completed => Exit::Done,
        RunStatus::Waiting => Exit::Waiting,
        RunStatus::Running | RunStatus::Failed | RunStatus::Stopped => Exit::Failed,
    }
}

/// Awaits work, and shows any download that it needs.
pub async fn with_progress<T>(ember: &Assistant, work: impl Future<Output = T>) -> T {
    let (mut events, mut screen, mut work) = (ember.events(), Screen::default(), std::pin::pin!(work));
    let done = loop {
        tokio::select! {
            biased;
            Ok(event) = events.recv() => screen.show(event),
            done = &mut work => break done,
        }
    };
    // The work's last act may have been a notice.
    while let Ok(event) = events.try_recv() {
        screen.show(event);
    }
    terminal::clear_status();
    done
}

/// Waits for a run to come to rest, putting its choice of modes to the user on the way.
async fn settle(ember: &Assistant, id: &RunId) -> Result<Run> {
    loop {
        let run = ember.settled(id).await?;
        if run.offers.is_empty() {
            return Ok(run);
        }
        let Some(answer) = terminal::prompt(format!("{}\nWhich mode?", offers(&run))).await else { return Ok(run) };
        let chosen =
            run.offers.iter().find(|offer| !answer.is_empty() && output::name(offer.mode).starts_with(&answer));
        if let Some(offer) = chosen {
            ember.run(ChooseMode { run: id.clone(), mode: offer.mode }).await?;
        }
    }
}

fn offers(run: &Run) -> String {
    let lines =
        run.offers.iter().map(|o| format!("\n  {:12} about {}, {} s", output::name(o.mode), o.cost_usd, o.seconds));
    format!("This may cost more than you asked to be told about:{}", lines.collect::<String>())
}

#[derive(Default)]
struct Screen {
    format: Format,
    run: Option<RunId>,
    /// The reply is printed as it arrives. A pipe cannot take text back, so it gets only direct replies that way.
    streams: bool,
    printed: String,
    working: BTreeMap<StepId, String>,
    /// What a download was last said to be doing.
    announced: String,
    /// A notice that is also one of the reply's caveats is printed once.
    notices: Vec<String>,
}

impl Screen {
    fn show(&mut self, event: Event) {
        let is_mine = |run: &RunId| self.run.as_ref() == Some(run);
        match event {
            // A turn's run is told again once its message is read, with other steps and perhaps another strategy.
            Event::Run { run } if self.run.is_none() || is_mine(&run.id) => {
                self.working.retain(|id, _| run.steps.iter().any(|step| step.id == *id));
                let can_stream = run.strategy == Strategy::Direct || std::io::stdout().is_terminal();
                (self.run, self.streams) = (Some(run.id), self.format == Format::Text && can_stream);
            }
            Event::ReplyText { run, text } if is_mine(&run) && self.streams => self.print(&text),
            Event::ReplyRestart { run } if is_mine(&run) => self.take_back(),
            Event::Progress { run, text } if is_mine(&run) && self.working.len() <= 1 => self.status(&text),
            Event::Step { run, step, seconds_left } if is_mine(&run) => {
                // Until the message is read, nobody knows how long it will take.
                let seconds_left = seconds_left.filter(|_| step.spec.task != Task::Understand);
                match (step.status, step.spec.title) {
                    (StepStatus::InProgress, Some(title)) => self.working.insert(step.id, title),
                    _ => self.working.remove(&step.id),
                };
                if !self.working.is_empty() {
                    let titles: Vec<&str> = self.working.values().map(String::as_str).collect();
                    self.status(&format!("{}{}", titles.join(" · "), time_left(seconds_left)));
                }
            }
            Event::Model { state } => self.show_model(&state),
            Event::Import { done, total } => self.status(&format!("Importing: {}%", done * 100 / total.max(1))),
            Event::Notice { text } => {
                output::note(&text);
                self.notices.push(text);
            }
            _ => {}
        }
    }

    fn show_model(&mut self, state: &ModelState) {
        let (doing, done, total, left) = match state.phase {
            ModelPhase::Downloading { done, total, seconds_left } => {
                (format!("Downloading {} ({})", state.name, HumanBytes(total)), done, total, seconds_left)
            }
            ModelPhase::Preparing { done, total, seconds_left } => {
                (format!("Preparing {}", state.name), done, total, seconds_left)
            }
            _ => return,
        };
        self.status(&format!("{doing}: {}%{}", done * 100 / total.max(1), time_left(left)));
        if !std::io::stderr().is_terminal() && self.announced != doing {
            output::note(&doing);
            self.announced = doing;
        }
    }

    fn status(&self, text: &str) {
        if self.printed.is_empty() {
            terminal::status(text);
        }
    }

    fn print(&mut self, text: &str) {
        let text = output::plain(if self.printed.is_empty() { text.trim_start() } else { text });
        terminal::clear_status();
        output::raw(&text);
        self.printed.push_str(&text);
    }

    /// Erases the streamed text, or where that can't be done, sets it apart from what follows.
    fn take_back(&mut self) {
        let printed = std::mem::take(&mut self.printed);
        if printed.is_empty() {
            return;
        }
        let terminal = Term::stdout();
        let (height, width) = terminal.size();
        let rows = |line| console::measure_text_width(line).div_ceil(usize::from(width).max(1)).max(1);
        let rows: usize = printed.split('\n').map(rows).sum();
        let fits = terminal.is_term() && rows < usize::from(height);
        if !fits || terminal.clear_line().and_then(|()| terminal.clear_last_lines(rows - 1)).is_err() {
            output::raw("\n\n[Corrected:]\n");
        }
    }

    fn finish(&mut self, run: &Run) -> Result<()> {
        if self.format == Format::Json {
            output::json(run)?;
        } else {
            let is_confirmation = self.printed.is_empty() && run.steps.iter().all(|step| step.spec.task.is_errand());
            let reply = output::plain(&if is_confirmation { output::unescaped(&run.reply) } else { run.reply.clone() });
            if !reply.starts_with(self.printed.trim_end()) {
                self.take_back();
            }
            if !reply.is_empty() {
                output::line(reply.strip_prefix(&self.printed).unwrap_or_default());
            }
            let is_new = |line: &String| !self.notices.iter().any(|notice| line.ends_with(notice));
            under_reply(run).into_iter().filter(is_new).for_each(output::note);
            let question = run.steps.iter().find_map(|step| step.report.question.as_ref());
            if question.is_some_and(|question| !question.changes.is_empty()) {
                output::note("Answer \"yes\" for all of them, or with the numbers that you want, such as \"1, 2\".");
            }
        }
        way_out(run).into_iter().for_each(output::note);
        Ok(())
    }
}

fn time_left(seconds: Option<u32>) -> String {
    match seconds {
        None => String::new(),
        Some(seconds @ ..90) => format!(", about {seconds} s left"),
        Some(seconds) => format!(", about {} min left", seconds.div_ceil(60)),
    }
}

/// A reply's caveats, memories, sources and cost.
pub fn under_reply(run: &Run) -> Vec<String> {
    let mut lines: Vec<String> = run.caveats.iter().map(|caveat| format!("Note: {caveat}")).collect();
    lines.extend(run.memories.iter().map(|memory| format!("Remembered: {}", memory.text)));
    lines.extend(run.sources.iter().map(|source| match &source.place {
        Some(place) => format!("Read: {}, {place}", source.location),
        None => format!("Read: {}", source.location),
    }));
    lines.extend((run.cost_usd > Money::ZERO).then(|| format!("Cloud cost: {}", run.cost_usd)));
    lines.dedup();
    lines
}

/// Why a run has not completed, and what to do about it.
pub fn way_out(run: &Run) -> Vec<String> {
    let mut lines: Vec<String> = run.error.iter().cloned().collect();
    let waiting: Vec<_> = run.actions.iter().filter(|action| action.status == ActionStatus::Waiting).collect();
    let share_one_answer = run.accepts_proposal && waiting.len() > 1;
    for Action { id, summary, arguments, .. } in &waiting {
        lines.push(format!("Waiting for your approval: {summary}\n{arguments:#}"));
        lines.extend((!share_one_answer).then(|| format!("Run `ember approve {id}` or `ember deny {id}`.")));
    }
    if share_one_answer {
        lines.push(format!("For all {}, run `ember approve {id}` or `ember deny {id}`.", waiting.len(), id = run.id));
    }
    if !run.offers.is_empty() {
        lines.push(format!("{}\nChoose with `ember resume {} --mode MODE`.", offers(run), run.id));
    }
    lines.extend((run.status == RunStatus::Stopped).then(|| "Stopped.".into()));
    lines
}
