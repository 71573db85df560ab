//! The one function that decides whether a tool call runs.

use ember_protocol::{Approval, Call, Effect, Error, Labels, Proposal, Reach};
use serde_json::Value;

use crate::credentials;

/// A call that the gate has let through. Nothing else makes one, and a tool runs on nothing else.
#[derive(Debug)]
pub struct Approved {
    call: Call,
    labels: Labels,
    proposal: Proposal,
    asker: Asker,
}

impl Approved {
    /// The exact arguments that were let through.
    pub fn arguments(&self) -> &Value {
        &self.call.arguments
    }

    /// The labels of the arguments, for a tool to store with what it makes of them.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Who asked for it.
    pub fn asker(&self) -> Asker {
        self.asker
    }

    /// Whether it was let through for what the call would do now. Another process may have changed its target since.
    pub fn covers(&self, now: &Proposal) -> bool {
        let then = &self.proposal;
        now.effect < Effect::ExternalWrite || (now.effect, &now.target) == (then.effect, &then.target)
    }
}

/// Whose request a call comes of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    User,
    /// Another program, which the user lets read and change their things here, and nothing beyond.
    Program,
    /// The same, saying yes to what Ember would not do unasked. Only the user's yes counts.
    AgreeingProgram,
}

/// A call, with all that bears on it.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub call: &'a Call,
    pub asker: Asker,
    /// What the call would do now.
    pub proposal: &'a Proposal,
    /// The labels of everything that was in view when the arguments were written.
    pub labels: &'a Labels,
    /// The tools that the plan gave this step.
    pub allowed: &'a [String],
    /// Addresses that the user typed or a search returned.
    pub known_addresses: &'a [String],
    /// What the user approved for this call, if anything.
    pub consent: Option<&'a Proposal>,
}

/// The gate's answer.
#[derive(Debug)]
pub enum Verdict {
    Run(Approved),
    Ask(Approval),
    Refuse(Error),
}

/// Decides by effect and by labels. The tool's name, the agent and its confidence play no part.
pub fn decide(request: Request) -> Verdict {
    let Request { call, asker, proposal, labels, .. } = request;
    if !request.allowed.contains(&call.tool) {
        return Verdict::Refuse(Error::refused(format!("{} is not one of this step's tools.", call.tool)));
    }
    let leaves = proposal.reach.is_some() || proposal.effect >= Effect::ExternalWrite;
    if leaves && let Some(kind) = credential_in(&call.arguments) {
        return Verdict::Refuse(Error::refused(format!(
            "That holds what looks like {kind}, so I didn't go ahead. Take it out and ask again."
        )));
    }

    let is_known =
        matches!(&proposal.reach, Some(Reach::Address(address)) if request.known_addresses.contains(address));
    let sends_own_words = proposal.reach.is_some() && !is_known;
    let mut reasons = Vec::new();
    let is_agreement = asker == Asker::AgreeingProgram && proposal.effect != Effect::Read;
    if asker != Asker::User && (leaves || is_agreement) {
        reasons.push("Another program asks for this, and only you can approve it.".into());
    }
    let mut origins: Vec<&str> = labels.untrusted.iter().map(String::as_str).collect();
    origins.retain(|&origin| asker == Asker::User || origin != Labels::PROGRAM);
    if !origins.is_empty() && (proposal.effect != Effect::Read || sends_own_words) {
        reasons
            .push(format!("This was written after reading {}. It may not be what you meant.", origins.join(" and ")));
    }
    if labels.private && sends_own_words {
        reasons.push("This was written with your private information in view, and would leave this computer.".into());
    }

    let needs_approval = proposal.effect >= Effect::ExternalWrite || !reasons.is_empty();
    if !needs_approval || request.consent == Some(proposal) {
        return Verdict::Run(Approved {
            call: call.clone(),
            labels: labels.clone(),
            proposal: proposal.clone(),
            asker,
        });
    }
    if request.consent.is_some() {
        reasons.push("It has changed since you approved it.".into());
    }
    let effect = match (&proposal.reach, proposal.detail.as_str()) {
        (Some(Reach::Address(sent) | Reach::Query(sent)), "") => sent.clone(),
        (None, "") => format!("{:#}", call.arguments),
        (_, detail) => detail.to_owned(),
    };
    // The reasons come first, where a long text cannot push them out of sight.
    reasons.push(effect);
    Verdict::Ask(Approval {
        title: proposal.summary.clone(),
        detail: reasons.join("\n\n"),
        button: proposal.button.clone(),
    })
}

fn credential_in(value: &Value) -> Option<&'static str> {
    match value {
        Value::String(text) => credentials::find(text),
        Value::Array(items) => items.iter().find_map(credential_in),
        Value::Object(fields) => {
            fields.iter().find_map(|(name, value)| credentials::find(name).or(credential_in(value)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn verdict(proposal: &Proposal, labels: &Labels, consent: Option<&Proposal>, text: &str) -> Verdict {
        verdict_for(Asker::User, proposal, labels, consent, text)
    }

    fn verdict_for(
        asker: Asker,
        proposal: &Proposal,
        labels: &Labels,
        consent: Option<&Proposal>,
        text: &str,
    ) -> Verdict {
        let call = Call { tool: "tool".into(), arguments: json!({ "text": [text] }) };
        let (allowed, known_addresses) = (&["tool".into()], &["https://example.com/a".into()]);
        decide(Request { call: &call, asker, proposal, labels, allowed, known_addresses, consent })
    }

    #[test]
    fn effect_and_labels_decide() {
        let (clean, private, untrusted) = (Labels::default(), Labels::private(), Labels::untrusted("a page"));
        let address = |address: &str| Some(Reach::Address(address.into()));
        let query = || Some(Reach::Query("weather".into()));
        for (effect, reach, labels, runs) in [
            (Effect::Read, None, &untrusted, true),
            (Effect::InternalWrite, None, &clean, true),
            (Effect::InternalWrite, None, &private, true),
            (Effect::InternalWrite, None, &untrusted, false),
            (Effect::ExternalWrite, None, &clean, false),
            (Effect::Irreversible, None, &clean, false),
            (Effect::Read, query(), &clean, true),
            (Effect::Read, query(), &private, false),
            (Effect::Read, query(), &untrusted, false),
            (Effect::Read, address("https://example.com/a"), &untrusted, true),
            (Effect::Read, address("https://example.com/a?x=1"), &untrusted, false),
            (Effect::Read, address("https://example.com/b"), &private, false),
        ] {
            let proposal = Proposal { reach, ..Proposal::new(effect, "Do it") };
            assert_eq!(
                matches!(verdict(&proposal, labels, None, ""), Verdict::Run(_)),
                runs,
                "{proposal:?} {labels:?}"
            );
            assert!(matches!(verdict(&proposal, labels, Some(&proposal), ""), Verdict::Run(_)));
        }
    }

    #[test]
    fn a_program_changes_things_here_and_nothing_beyond() {
        let (own, page) = (Labels::untrusted(Labels::PROGRAM), Labels::untrusted("a page"));
        let known = || Some(Reach::Address("https://example.com/a".into()));
        for (asker, effect, reach, labels, runs) in [
            (Asker::Program, Effect::InternalWrite, None, &own, true),
            (Asker::Program, Effect::InternalWrite, None, &page, false),
            (Asker::Program, Effect::ExternalWrite, None, &own, false),
            (Asker::Program, Effect::Read, known(), &own, false),
            (Asker::AgreeingProgram, Effect::InternalWrite, None, &own, false),
            (Asker::AgreeingProgram, Effect::Read, None, &own, true),
            (Asker::User, Effect::InternalWrite, None, &own, false),
        ] {
            let proposal = Proposal { reach, ..Proposal::new(effect, "Do it") };
            let verdict = verdict_for(asker, &proposal, labels, None, "");
            assert_eq!(matches!(verdict, Verdict::Run(_)), runs, "{asker:?} {proposal:?} {labels:?}");
        }
    }

    #[test]
    fn the_dialog_names_the_origin() {
        let proposal = Proposal::new(Effect::InternalWrite, "Add a reminder");
        let Verdict::Ask(approval) = verdict(&proposal, &Labels::untrusted("the file a.txt"), None, "") else {
            panic!()
        };
        assert!(approval.detail.contains("the file a.txt"));
    }

    #[test]
    fn approval_lapses_when_the_target_changes() {
        let then = Proposal { target: "1".into(), ..Proposal::new(Effect::Irreversible, "Delete") };
        let now = Proposal { target: "2".into(), ..then.clone() };
        assert!(matches!(verdict(&now, &Labels::default(), Some(&then), ""), Verdict::Ask(_)));
    }

    #[test]
    fn approval_does_not_let_a_credential_out() {
        let proposal = Proposal::new(Effect::Irreversible, "Send");
        let key = format!("sk-ant-{}", "a1B2".repeat(8));
        assert!(matches!(verdict(&proposal, &Labels::default(), Some(&proposal), &key), Verdict::Refuse(_)));
    }
}
