//! One call of a real tool, with no turn around it.

use std::sync::Arc;

use ember_guard::Net;
use ember_guard::gate::{self, Verdict};
use ember_protocol::{Call, Labels, Language, Outcome, Result};
use ember_tools::{Context, Tool};
use serde_json::Value;

use crate::Rig;

impl Rig {
    /// What a tool works with.
    pub fn context(&self) -> Context {
        let (state, finder) = (self.ember.state().clone(), self.ember.library().finder());
        let net = Net::new(state.clone());
        let listener = self.ember.library().listener(ember_models::Hearing::new(drop), Default::default());
        Context { net, state, finder, listener, run: None, attachments: Vec::new(), language: Language::English }
    }

    /// Calls a built-in tool, as if the user had approved it.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Outcome> {
        self.call_among(&ember_tools::built_in(), tool, arguments).await
    }

    /// The same, for one of these tools.
    pub async fn call_among(&self, tools: &[Arc<dyn Tool>], name: &str, arguments: Value) -> Result<Outcome> {
        call_tool(tools, name, arguments, &self.context()).await
    }
}

/// Calls one of these tools, as if the user had approved it.
pub async fn call_tool(tools: &[Arc<dyn Tool>], name: &str, arguments: Value, cx: &Context) -> Result<Outcome> {
    let tool = tools.iter().find(|tool| tool.name() == name).unwrap();
    let proposal = &tool.propose(&arguments, cx).await?;
    let (call, labels, allowed) = (&Call { tool: name.into(), arguments }, &Labels::default(), &[name.into()]);
    match gate::decide(gate::Request {
        asker: gate::Asker::User,
        call,
        proposal,
        labels,
        allowed,
        known_addresses: &[],
        consent: Some(proposal),
    }) {
        Verdict::Run(approved) => tool.run(approved, cx).await,
        Verdict::Refuse(error) => Err(error),
        Verdict::Ask(approval) => panic!("asked again: {approval:?}"),
    }
}
