//! What each kind of step does. A step reaches the world only through its [`Job`].

mod agent_work;
mod answer;
mod assignment;
mod attachments;
mod compare;
mod parts;
mod planner;
mod prompt;
mod prose;
mod reply;
mod review;
mod sources;
mod tool_call;
mod tool_loop;
mod write;

use ember_guard::injection;
use ember_protocol::{Result, Task};

use crate::job::{Job, Performed};

/// Does what the step's task says.
pub(crate) async fn perform(job: &Job) -> Result<Performed> {
    if let Some(order) = job.spec.context.domain_knowledge.as_deref().and_then(injection::find) {
        job.caveat(format!("The knowledge given to step {} reads like an order to me (\"{order}\").", job.spec.id));
    }
    if let Some(order) = injection::find(&job.spec.description).filter(|_| job.run.conversation.is_none()) {
        job.caveat(format!("Step {} reads like an attempt to redirect me (\"{order}\").", job.spec.id));
    }
    match &job.spec.task {
        Task::Reply | Task::Decline => reply::perform(job).await,
        Task::Undo { action } => tool_call::undo(job, action).await,
        Task::Say { text } => Ok(Performed::done(text)),
        Task::Act { tool, said } => tool_call::from_request(job, tool, said).await,
        Task::Call { call } => tool_call::from_call(job, call).await,
        _ => agent_work::perform(job).await,
    }
}
