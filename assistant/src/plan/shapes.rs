//! The shapes of plans that code owns. A model fills in the names, and never draws an edge.

use std::ops::Range;
use std::path::PathBuf;

use ember_protocol::{AgentId, Form, Mode, StepId, Strategy, Task, WorkKind, WorkSpec};

/// The id of the coordinator's first step.
pub(crate) const PLAN: &str = "plan";

/// The id of the step that saves or sends the result of the others.
pub(crate) const KEEP: &str = "keep";

/// The topic of a trip's itinerary.
pub(crate) const DAY_BY_DAY: &str = "Day by day";

/// The most results that one step weighs at once. More than that are merged in stages.
const FAN_IN: usize = 5;

/// What all the steps of a team's plan have in common.
#[derive(Debug, Clone)]
pub(crate) struct Team<'a> {
    /// The coordinator's step. Its description is the request, and its tools are all that the team can have.
    pub planner: &'a WorkSpec,
    /// The worker for the parts, where one fits the request better than the others.
    pub specialist: Option<AgentId>,
    pub has_critic: bool,
}

/// Whether a team has a critic.
pub(crate) fn has_critic(mode: Mode, strategy: Strategy) -> bool {
    match mode {
        Mode::Economy => false,
        Mode::Balanced => strategy == Strategy::Hybrid,
        Mode::Performance => true,
    }
}

/// One reader's share of an attached file.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Share {
    pub file: PathBuf,
    pub passages: Range<u32>,
    /// Such as "report.pdf, from page 12".
    pub name: String,
}

impl Team<'_> {
    /// Fans out over the parts of a request. A single part needs no team.
    pub(crate) fn parts(&self, topics: &[String]) -> Vec<WorkSpec> {
        if topics.len() < 2 {
            return self.alone();
        }
        let workers = topics.iter().zip(1..).map(|(topic, number)| {
            let title = match topic.as_str() {
                DAY_BY_DAY => "Planning each day".to_owned(),
                _ => format!("Looking into {}", mid_sentence(topic)),
            };
            self.researcher(&format!("part-{number}"), &title, Task::Part { topic: topic.clone() })
        });
        self.conclude(workers.collect(), Form::Parts)
    }

    /// Describes each item, narrows them down in stages, and recommends one.
    pub(crate) fn comparison(&self, items: &[String], points: &[String]) -> Vec<WorkSpec> {
        let workers = items.iter().zip(1..).map(|(name, number)| {
            let task = Task::Item { name: name.clone(), points: points.to_vec() };
            self.researcher(&format!("item-{number}"), &format!("Looking into {name}"), task)
        });
        let mut steps: Vec<_> = workers.collect();
        let (stages, _) = self.stages("shortlist", "Narrowing them down", &Task::Shortlist, &steps);
        steps.extend(stages);
        self.conclude(steps, Form::Comparison)
    }

    /// Research, then an outline. The outline adds [`Team::sections`].
    pub(crate) fn document(&self) -> Vec<WorkSpec> {
        let research = self.researcher("research", "Gathering what it needs", Task::Part { topic: KEY_POINTS.into() });
        let mut outline = step("outline", "Making an outline", self.request(), Task::Outline);
        outline.context.input_work_ids = vec![research.id.clone()];
        vec![research, outline]
    }

    /// A document's sections, written side by side from the outline and its research.
    pub(crate) fn sections(&self, headings: &[String]) -> Vec<WorkSpec> {
        let writers = headings.iter().zip(1..).map(|(heading, number)| {
            let task = Task::Section { heading: heading.clone() };
            let mut writer = self.worker(&format!("section-{number}"), &format!("Writing “{heading}”"), task);
            writer.kind = WorkKind::Synthesis;
            writer.context.input_work_ids.extend(self.planner.inputs().iter().cloned());
            writer
        });
        self.conclude(writers.collect(), Form::Document)
    }

    /// Reads the shares side by side, and merges each file's notes in stages.
    pub(crate) fn reading(&self, shares: &[Share]) -> Vec<WorkSpec> {
        let (mut steps, mut notes) = (Vec::new(), Vec::new());
        for (file, number) in shares.chunk_by(|a, b| a.file == b.file).zip(1..) {
            let readers = file.iter().zip(1..).map(|(share, part)| {
                let task =
                    Task::Read { file: share.file.clone(), start: share.passages.start, end: share.passages.end };
                self.worker(&format!("read-{number}-{part}"), &format!("Reading {}", share.name), task)
            });
            let readers: Vec<_> = readers.collect();
            let merge = Task::Merge { file: file[0].file.clone() };
            let (merges, last) = self.stages(&format!("merge-{number}"), "Merging the notes", &merge, &readers);
            steps.extend(readers.into_iter().chain(merges));
            notes.extend(last);
        }
        if let [only] = &mut steps[..] {
            // One reader needs no team: it answers the request itself.
            only.kind = WorkKind::Synthesis;
            only.success_criteria.clear();
            return steps;
        }
        let notes: Vec<_> = steps.iter().filter(|step| notes.contains(&step.id)).cloned().collect();
        steps.extend(self.conclude(notes.clone(), Form::Reading).split_off(notes.len()));
        steps
    }

    /// Hands the whole request to a single agent.
    pub(crate) fn alone(&self) -> Vec<WorkSpec> {
        let mut reply = reply(self.request());
        reply.context.input_work_ids = vec![self.planner.id.clone()];
        vec![reply]
    }

    /// Adds the critic, where there is one, and the answer, which reads all of `steps`.
    pub(super) fn conclude(&self, mut steps: Vec<WorkSpec>, form: Form) -> Vec<WorkSpec> {
        if self.has_critic {
            let mut review = step("review", "Looking for weak spots", self.request(), Task::Review);
            review.kind = WorkKind::Validation;
            review.context.input_work_ids = ids(&steps);
            steps.push(review);
        }
        steps.push(answer(self.request(), form, &steps));
        steps
    }

    /// The steps that narrow `first` down, and the ids of the at most [`FAN_IN`] results that are left.
    fn stages(&self, id: &str, title: &str, task: &Task, first: &[WorkSpec]) -> (Vec<WorkSpec>, Vec<StepId>) {
        let (mut steps, mut left) = (Vec::new(), ids(first));
        while left.len() > FAN_IN {
            // Even groups, so that no step is left with too little to be worth starting.
            let groups = left.len().div_ceil(FAN_IN);
            let stage = steps.len();
            for group in 0..groups {
                let mut merge = step(&format!("{id}-{}", steps.len() + 1), title, self.request(), task.clone());
                merge.kind = WorkKind::Synthesis;
                merge.context.input_work_ids =
                    left[left.len() * group / groups..left.len() * (group + 1) / groups].into();
                steps.push(merge);
            }
            left = ids(&steps[stage..]);
        }
        (steps, left)
    }

    fn researcher(&self, id: &str, title: &str, task: Task) -> WorkSpec {
        let mut researcher = self.worker(id, title, task);
        researcher.agent.clone_from(&self.specialist);
        researcher.constraints.tools_allowed.clone_from(&self.planner.constraints.tools_allowed);
        researcher
    }

    fn worker(&self, id: &str, title: &str, task: Task) -> WorkSpec {
        let mut worker = step(id, title, self.request(), task);
        worker.context.input_work_ids = vec![self.planner.id.clone()];
        worker.success_criteria = vec!["Under 400 words".into()];
        worker.constraints.timeout_seconds = Some(600);
        worker
    }

    fn request(&self) -> &str {
        &self.planner.description
    }
}

/// The topic of a document's research.
pub(crate) const KEY_POINTS: &str = "Key points";

pub(crate) fn step(id: &str, title: &str, request: &str, task: Task) -> WorkSpec {
    WorkSpec { title: Some(title.into()), task, ..WorkSpec::new(id, request) }
}

pub(crate) fn reply(request: &str) -> WorkSpec {
    WorkSpec { kind: WorkKind::Synthesis, ..step("reply", "Replying", request, Task::Reply) }
}

pub(crate) fn answer(request: &str, form: Form, inputs: &[WorkSpec]) -> WorkSpec {
    let mut answer = step("answer", "Putting it together", request, Task::Answer { form });
    answer.kind = WorkKind::Synthesis;
    answer.context.input_work_ids = ids(inputs);
    answer
}

/// A heading as it reads within a sentence.
pub(crate) fn mid_sentence(heading: &str) -> String {
    let mut letters = heading.chars();
    match letters.next() {
        Some(first) if !letters.as_str().contains(char::is_uppercase) => first.to_lowercase().chain(letters).collect(),
        _ => heading.to_owned(),
    }
}

fn ids(steps: &[WorkSpec]) -> Vec<StepId> {
    steps.iter().map(|step| step.id.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that inputs come first, that the answer is the only sink, and that no merge is too wide or too small.
    fn check(build: impl Fn(&Team) -> Vec<WorkSpec>) {
        let mut planner = step(PLAN, "Planning", "A request", Task::Plan { form: Form::Parts });
        planner.constraints.tools_allowed = vec!["web.search".into()];
        for has_critic in [false, true] {
            let steps =
                [vec![planner.clone()], build(&Team { planner: &planner, specialist: None, has_critic })].concat();
            for (index, step) in steps.iter().enumerate() {
                let earlier = ids(&steps[..index]);
                assert!(!earlier.contains(&step.id) && step.inputs().iter().all(|input| earlier.contains(input)));
                assert_eq!(steps.iter().any(|other| other.inputs().contains(&step.id)), step.id.as_str() != "answer");
                assert!(step.constraints.tools_allowed.iter().all(|tool| tool == "web.search"));
                assert!(
                    !matches!(step.task, Task::Shortlist | Task::Merge { .. })
                        || (2..=FAN_IN).contains(&step.inputs().len())
                );
            }
            assert_eq!(steps.iter().any(|step| step.task == Task::Review), has_critic);
        }
    }

    #[test]
    fn every_shape_is_sound_at_every_size() {
        for size in 2..60 {
            let names: Vec<String> = (0..size).map(|n| format!("Name {n}")).collect();
            let share =
                |n: u32| Share { file: format!("{}.txt", n / 31).into(), passages: n..n + 1, name: n.to_string() };
            check(|team| team.parts(&names));
            check(|team| team.comparison(&names, &names[..2]));
            check(|team| team.sections(&names));
            check(|team| team.reading(&(0..size).map(share).collect::<Vec<_>>()));
        }
    }

    #[test]
    fn the_mode_decides_on_a_critic() {
        let teams = |mode| [Strategy::Parallel, Strategy::Hybrid].map(|strategy| has_critic(mode, strategy));
        let modes = [Mode::Economy, Mode::Balanced, Mode::Performance];
        assert_eq!(modes.map(teams), [[false, false], [false, true], [true, true]]);
    }
}
