//! A message that answers a tool's question, and so completes the request before it.

use ember_protocol::{Answer, Run, Step, StepStatus, Task, Timestamp, WorkContext, WorkSpec};

use crate::core::routing::{Intent, Route};
use crate::pattern::pattern;
use crate::tools::family;

/// Up to so many words, a message is a bare answer whatever else it resembles: "buy milk", "Monday at nine".
const BARE_WORDS: usize = 4;
/// After so many minutes, only a bare answer is taken for one.
const OPEN_MINUTES: i64 = 30;

/// The steps that carry on from `last`, if it asked a question and `text` answers it. Of several questions the first
/// is answered, and the others are asked again.
pub(crate) fn carry_on(last: &Run, text: &str, route: &Route, now: Timestamp) -> Option<Vec<WorkSpec>> {
    let again =
        |step: &Step| WorkSpec { status: StepStatus::Pending, context: WorkContext::default(), ..step.spec.clone() };
    let mut open = last.steps.iter().filter(|step| step.report.question.is_some());
    let first = open.next()?;
    let (Task::Act { tool, said }, Some(question)) = (&first.spec.task, &first.report.question) else { return None };

    let drops_it = pattern!(
        r"(?i)^\W*(?:(?:oh|ok|okay|actually|no)\W+)*(?:never ?mind|cancel|forget (?:about )?it|stop|skip it|leave it|don'?t bother|no thanks)(?: that| it)?\W*$"
    );
    let task = if drops_it.is_match(text) {
        Task::Say { text: "All right, I've left it.".into() }
    } else if is_new_request(text, tool, route, (now - last.started).num_minutes()) {
        return None;
    } else {
        let mut said = said.clone();
        said.answers.push(Answer { slot: question.slot.clone(), text: text.into() });
        Task::Act { tool: tool.clone(), said }
    };
    Some([WorkSpec { task, ..again(first) }].into_iter().chain(open.map(again)).collect())
}

fn is_new_request(text: &str, asking_tool: &str, route: &Route, minutes: i64) -> bool {
    let opens_a_request = pattern!(
        r"(?i)^\W*(?:(?:please|actually|also|now)\W+)*(?:what|who|how|why|where|when is|can you|could you|remind me|tell me|show me|help me|plan my|add \S.* to (?:my|the) |set a|compare)\b"
    );
    let opens_with_a_time = pattern!(
        r"(?i)^\W*(?:\d|(?:to(?:day|night|morrow)|next|this|on|at|in|by|every|around|half|quarter|the \d\w*|\w+day)\b)"
    );
    let is_bare =
        text.split_whitespace().count() <= BARE_WORDS || (opens_with_a_time.is_match(text) && minutes <= OPEN_MINUTES);
    let wants_something_else = match &route.intent {
        // A change to what was just asked about is how a full answer often reads: "make it tomorrow at nine".
        Intent::Act { tool } => !route.follows_up && family(tool) != family(asking_tool) && !tool.ends_with(".list"),
        Intent::Feelings | Intent::Actions(_) | Intent::Conditional(_) => true,
        Intent::Aspects | Intent::Compare | Intent::Document => true,
        Intent::Talk | Intent::Unable | Intent::Checked => text.ends_with('?'),
    };
    opens_a_request.is_match(text) || (!is_bare && (wants_something_else || minutes > OPEN_MINUTES))
}
