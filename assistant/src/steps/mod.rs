//! What each kind of step does. A step reaches the world only through its [`Job`].

mod agent_work;
mod assignment;
mod attachments;
mod brief;
mod material;
mod passages;
mod prompt;
mod prose;
mod reply;
mod review;
mod sources;
mod team;
mod tool_call;
mod tool_loop;
mod understand;
mod write;
mod writing;

use ember_guard::injection;
use ember_protocol::{Result, Task};

use crate::job::{Job, Performed};
use crate::placement::Need;

/// Does what the step's task says.
pub(crate) async fn perform(job: &Job) -> Result<Performed> {
    if let Some(order) = job.spec.context.domain_knowledge.as_deref().and_then(injection::find) {
        job.caveat(format!("The knowledge given to step {} reads like an order to me (\"{order}\").", job.spec.id));
    }
    if let Some(order) = injection::find(&job.spec.description).filter(|_| job.run.conversation.is_none()) {
        job.caveat(format!("Step {} reads like an attempt to redirect me (\"{order}\").", job.spec.id));
    }
    if let Some((call, days)) = brief::days_asked(job) {
        return brief::tell(job, call, days).await;
    }
    match &job.spec.task {
        Task::Understand => understand::message(job).await,
        Task::Reply | Task::Draft | Task::Chat => understand::reply(job).await,
        Task::Recall { about, language } => match reply::portrait(job, about.as_deref(), *language).await? {
            Some(text) => Ok(Performed::done(text)),
            // It may still be in an earlier message.
            None => understand::reply(job).await,
        },
        Task::Revise => writing::revise(job).await,
        Task::Derive => writing::derive(job).await,
        Task::Act { tool } => understand::description(job, tool).await,
        task if task.is_errand() => tool_call::perform(job, task).await,
        _ => {
            job.reading().measure(Need::Hard).await;
            agent_work::perform(job).await
        }
    }
}
