//! A tool call that the user makes on a page, outside any run.

use std::sync::Arc;

use ember_guard::gate::{self, Verdict};
use ember_protocol::{Call, Confirmation, Effect, Labels, Proposal, Result, RunId};
use ember_state::actions::NewAction;

use super::execute;
use crate::core::Core;

/// A call that the user makes on a page.
pub(crate) struct PageCall<'a> {
    pub call: Call,
    /// The labels of what is in the arguments besides her own typing.
    pub labels: Labels,
    /// The run that this comes from. What is logged of the call is deleted with it.
    pub run: Option<&'a RunId>,
}

impl From<Call> for PageCall<'_> {
    fn from(call: Call) -> Self {
        Self { call, labels: Labels::default(), run: None }
    }
}

/// Makes the call, after a dialog where the gate asks for one.
pub(crate) async fn for_page(core: &Arc<Core>, PageCall { call, labels, run }: PageCall<'_>) -> Result<Confirmation> {
    let (tool, cx) = (core.tools.get(&call.tool).await?, core.tool_context(run));
    let mut consent: Option<Proposal> = None;
    loop {
        let proposal = tool.propose(&call.arguments, &cx).await?;
        // Pages edit; only a turn may look things up outside.
        let allowed = if proposal.effect == Effect::Read { Vec::new() } else { vec![call.tool.clone()] };
        let (call, proposal, labels) = (&call, &proposal, &labels);
        let request = gate::Request {
            call,
            proposal,
            labels,
            allowed: &allowed,
            known_addresses: &[],
            consent: consent.as_ref(),
        };
        match gate::decide(request) {
            Verdict::Refuse(error) => return Err(error),
            Verdict::Ask(approval) => {
                if let Err(error) = core.confirm_in(run, approval).await {
                    tool.denied(&call.arguments, &cx).await?;
                    return Err(error);
                }
            }
            Verdict::Run(approved) => {
                let new = NewAction { run, step: None, call, labels, proposal, approval: None };
                let action = core.state.store.add_action(new)?;
                let text = execute(core, action.clone(), tool, approved, cx).await?.text;
                return Ok(Confirmation { text, action });
            }
        }
        consent = Some(proposal.clone());
    }
}
