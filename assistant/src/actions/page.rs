//! A tool call that the user makes on a page, outside any run.

use std::sync::Arc;

use ember_guard::gate::{self, Verdict};
use ember_protocol::{Call, Effect, Labels, Proposal, Result};
use ember_state::actions::NewAction;

use super::execute;
use crate::core::Core;

/// Makes a call for an edit on a page, and returns the tool's confirmation.
pub(crate) async fn for_page(core: &Arc<Core>, call: Call) -> Result<String> {
    let (tool, cx, labels) = (core.tools.get(&call.tool).await?, core.tool_context(None), Labels::default());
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
                if let Err(error) = core.confirm(approval).await {
                    tool.denied(&call.arguments, &cx).await?;
                    return Err(error);
                }
            }
            Verdict::Run(approved) => {
                let id =
                    core.state.store.add_action(NewAction { step: None, call, labels, proposal, approval: None })?;
                return Ok(execute(core, id, tool, approved, cx).await?.text);
            }
        }
        consent = Some(proposal.clone());
    }
}
