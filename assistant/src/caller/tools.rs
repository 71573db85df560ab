//! Ember's own tools, for another assistant.

use std::sync::Arc;

use ember_guard::credentials::REDACTED;
use ember_guard::gate::Asker;
use ember_protocol::{Call, Card, Effect, Error, Labels, Outcome, Result, ToolName};
use ember_state::actions::NewAction;
use ember_state::secrets::conceal;
use ember_tools::{Context, Tool, calendar, cards};
use serde_json::{Map, Value, json};

use super::Caller;
use super::memory_search::MemorySearch;
use crate::reach::Part;
use crate::tools::{family, in_her_zone};
use crate::{actions, blocking};

/// A tool that a caller may use.
pub struct Offer {
    pub name: String,
    pub description: String,
    /// The JSON schema that Ember's own models get.
    pub parameters: Value,
    pub writes: bool,
}

/// What came of a call.
pub struct Answer {
    pub text: String,
    /// What it made, changed or showed, with the ids that later calls take.
    pub things: Value,
}

impl Caller {
    /// The tools that it may use.
    pub async fn tools(&self) -> Result<Vec<Offer>> {
        let open = self.all_tools().await?.into_iter().filter(|(part, _)| self.may_reach(*part));
        let offer = |(_, tool): (Part, Arc<dyn Tool>)| Offer {
            name: tool.name().into(),
            description: tool.description().into(),
            parameters: tool.parameters(),
            writes: tool.name().parse().is_ok_and(ToolName::writes),
        };
        Ok(open.map(offer).collect())
    }

    /// Makes a call, or gives nothing if there is no such tool.
    pub async fn call(&self, name: &str, arguments: Map<String, Value>) -> Result<Option<Answer>> {
        let Some((part, tool)) = self.all_tools().await?.into_iter().find(|(_, tool)| tool.name() == name) else {
            return Ok(None);
        };
        let (core, cx, labels) = (&self.core, self.core.tool_context(None), Labels::untrusted(Labels::PROGRAM));
        let (doing, detail) =
            (format!("Use your {}", part.name()), format!("{name} {}", Value::from(arguments.clone())));
        let passing = async {
            self.admit(part)?;
            let call = self.within_reach(&*tool, arguments)?;
            let passed = actions::through_gate(core, (&*tool, &cx), (&call, &labels), Asker::Program, |_| true).await?;
            Ok((call, passed))
        };
        let (call, (approved, proposal)) = self.unless_refused(passing.await, &doing, &detail)?;
        let outcome = if proposal.effect == Effect::Read {
            // What it found is not stored: there is no conversation that the user could delete it with.
            self.log(&proposal.summary, &detail)?;
            tool.run(approved, &cx).await?
        } else {
            let new =
                NewAction { run: None, step: None, call: &call, labels: &labels, proposal: &proposal, approval: None };
            actions::execute(core, core.state.store.add_action(new)?, tool, approved, cx.clone()).await?
        };
        blocking(move || Ok(Some(answer(&outcome, &cx)?))).await
    }

    async fn all_tools(&self) -> Result<Vec<(Part, Arc<dyn Tool>)>> {
        let mut tools: Vec<(_, Arc<dyn Tool>)> = vec![(Part::Memory, Arc::new(MemorySearch(self.core.mind.clone())))];
        // A program gives her no memories and takes none, and names no file to import.
        for name in
            ToolName::ALL.into_iter().filter(|name| name.family() != "memory" && *name != ToolName::CalendarImport)
        {
            if let Some(part) = Part::ALL.into_iter().find(|part| part.name() == family(name.as_str())) {
                tools.push((part, self.core.tools.get(name.as_str()).await?));
            }
        }
        Ok(tools)
    }

    /// Tools take more from Ember's own code than their schemas show, and one shows more than its own part.
    fn within_reach(&self, tool: &dyn Tool, mut arguments: Map<String, Value>) -> Result<Call> {
        let known = tool.parameters()["properties"].as_object().cloned().unwrap_or_default();
        if let Some(unknown) = arguments.keys().find(|name| !known.contains_key(*name)) {
            let names = Vec::from_iter(known.keys().map(String::as_str)).join(", ");
            return Err(Error::bad_input(format!(
                "There is no argument named \"{unknown}\". This tool takes {names}."
            )));
        }
        if tool.name() == ToolName::CalendarList.as_str()
            && !(self.may_reach(Part::Reminders) && self.may_reach(Part::Lists))
        {
            arguments.insert("is_events_alone".into(), true.into());
        }
        let arguments = Value::from(arguments);
        if arguments.to_string().contains(REDACTED) {
            return Err(Error::refused(format!(
                "That holds \"{REDACTED}\", and would write it over the user's secret. Add to the text, and don't replace it."
            )));
        }
        Ok(in_her_zone(self.core.state.clock.zone(), Call { tool: tool.name().into(), arguments }))
    }
}

fn answer(outcome: &Outcome, cx: &Context) -> Result<Answer> {
    let passages = outcome.passages.iter().map(|passage| {
        let place = passage.source.place.as_ref().map_or(String::new(), |place| format!(", {place}"));
        format!("[{}{place}]\n{}", passage.source.title, passage.text)
    });
    let text = Vec::from_iter([outcome.text.clone()].into_iter().chain(passages).chain(outcome.caveats.clone()));
    let whole = |card: Card| match card {
        Card::Event { event } => {
            let mut details = json!(calendar::details(&cx.state, &event.id, event.start)?);
            details["kind"] = "event".into();
            Ok(details)
        }
        other => Ok(json!(other)),
    };
    let mut things = cards::of(&outcome.things, cx)?.into_iter().map(whole).collect::<Result<Value>>()?;
    ember_state::secrets::records::in_value(&mut things, &[]);
    Ok(Answer { text: conceal(&text.join("\n\n")).into_owned(), things })
}
