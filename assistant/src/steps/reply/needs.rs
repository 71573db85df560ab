//! Holds a reply to the user's allergies, diets and other needs, by the check that a team's supervisor uses.

use ember_mind::Need;
use ember_models::Request;
use ember_protocol::{Condition, ConditionKind, Result};
use ember_understand::Host;
use ember_understand::work::{self, Asker};

use crate::job::Job;
use crate::steps::team::supervise::{barred, offender};

/// The request for another attempt, if the reply to a message goes against a need.
pub(super) async fn retry(
    job: &Job,
    needs: &[Need],
    message: &str,
    reply: &str,
    mut request: Request,
) -> Result<Option<Request>> {
    request.forbidden_words = broken(job, needs, message, reply).await?;
    let kept: Vec<&str> = needs.iter().map(|need| need.words.as_str()).collect();
    if let Some(last) = request.messages.last_mut() {
        last.text_mut().push_str(&format!("\n({}!)", kept.join(". ")));
    }
    Ok((!request.forbidden_words.is_empty()).then_some(request))
}

/// The words to keep from that attempt. What the request itself names is wanted.
async fn broken(job: &Job, needs: &[Need], request: &str, reply: &str) -> Result<Vec<String>> {
    let (host, labels, now) = (job.reading(), job.labels(), job.now_in(request));
    let asker = Asker { host: &host, labels: &labels, now: &now, may_ask: false };
    let asked = ember_language::words::stems(request);
    let is_asked_for = |thing: &String| ember_language::words::stems(thing).iter().all(|stem| asked.contains(stem));
    let mut words = Vec::new();
    for need in needs.iter().filter(|_| host.reads_well() && host.may_see_private()) {
        let suspects = match &need.suspects {
            Some(suspects) => suspects.clone(),
            None => {
                let suspects = work::suspects(&need.words, asker).await?;
                // It may have been forgotten meanwhile, or the disk be full.
                let _ = job.mind().keep_suspects(&need.fact, suspects.clone());
                suspects
            }
        };
        let condition =
            Condition { kind: ConditionKind::Never, words: need.words.clone(), thing: String::new(), suspects };
        if !condition.suspects.iter().any(is_asked_for)
            && let Some(found) = offender(job, &condition, reply).await?
        {
            words.extend(condition.suspects.iter().chain([&found]).flat_map(|thing| barred(thing)));
        }
    }
    Ok(words)
}
