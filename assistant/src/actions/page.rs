//! A tool call outside any run, such as the user makes on a page.

use std::sync::Arc;

use ember_guard::Approved;
use ember_guard::gate::{self, Asker, Verdict};
use ember_protocol::{
    ActionId, ActionStatus, Call, Confirmation, Effect, Labels, Outcome, Proposal, Result, RunId, Topic,
};
use ember_state::actions::NewAction;
use ember_tools::{Context, Tool};

use super::execute;
use crate::core::Core;

/// A call that the user makes on a page.
pub(crate) struct PageCall<'a> {
    pub call: Call,
    /// The labels of what is in the arguments besides her own typing.
    pub labels: Labels,
    /// The run that this comes from. What is logged of the call is deleted with it.
    pub run: Option<&'a RunId>,
    /// The action that this is more of. The call's outcome takes the place of that one's.
    pub continues: Option<ActionId>,
}

impl From<Call> for PageCall<'_> {
    fn from(call: Call) -> Self {
        Self { call, labels: Labels::default(), run: None, continues: None }
    }
}

/// Makes the call, after a dialog where the gate asks for one.
pub(crate) async fn for_page(core: &Arc<Core>, page: PageCall<'_>) -> Result<Confirmation> {
    let PageCall { call, labels, run, continues } = page;
    let (tool, cx) = (core.tools.get(&call.tool).await?, core.tool_context(run));
    // Pages edit; only a turn may look things up outside.
    let is_allowed = |proposal: &Proposal| proposal.effect != Effect::Read;
    let (approved, proposal) = through_gate(core, (&*tool, &cx), (&call, &labels), Asker::User, is_allowed).await?;
    if let Some(action) = continues {
        let outcome = tool.run(approved, &cx).await?;
        core.state.store.finish_action(&action, ActionStatus::Done, &outcome)?;
        core.changed(Topic::Today);
        return Ok(confirmation(action, outcome));
    }
    let new = NewAction { run, step: None, call: &call, labels: &labels, proposal: &proposal, approval: None };
    let action = core.state.store.add_action(new)?;
    Ok(confirmation(action.clone(), execute(core, action, tool, approved, cx).await?))
}

/// Takes a call that no step makes through the gate, and through a dialog where the gate asks for one.
pub(crate) async fn through_gate(
    core: &Core,
    (tool, cx): (&dyn Tool, &Context),
    (call, labels): (&Call, &Labels),
    asker: Asker,
    is_allowed: impl Fn(&Proposal) -> bool,
) -> Result<(Approved, Proposal)> {
    let mut agreed: Option<Proposal> = None;
    loop {
        let proposal = tool.propose(&call.arguments, cx).await?;
        let (allowed, consent) = (&Vec::from_iter(is_allowed(&proposal).then(|| call.tool.clone())), agreed.as_ref());
        let request =
            gate::Request { call, asker, proposal: &proposal, labels, allowed, known_addresses: &[], consent };
        match gate::decide(request) {
            Verdict::Refuse(error) => return Err(error),
            Verdict::Run(approved) => return Ok((approved, proposal)),
            Verdict::Ask(approval) => {
                if let Err(error) = core.confirm_in(cx.run.as_ref(), approval).await {
                    tool.denied(&call.arguments, cx).await?;
                    return Err(error);
                }
            }
        }
        agreed = Some(proposal);
    }
}

fn confirmation(action: ActionId, Outcome { text, undo, things, .. }: Outcome) -> Confirmation {
    Confirmation { text, action, can_undo: undo.is_some(), things }
}
