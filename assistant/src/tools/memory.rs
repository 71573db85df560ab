//! The tools `memory.remember` and `memory.forget`. They live here because `tools` and `mind` don't know each other.

use std::sync::Arc;

use async_trait::async_trait;
use ember_guard::Approved;
use ember_language::{wording, words};
use ember_mind::{Doomed, Mind};
use ember_models::Library;
use ember_protocol::{Effect, Error, FactId, Message, Outcome, Proposal, Result, Role, Timestamp, ToolName};
use ember_tools::{Context, Tool, arguments, schema_of};
use ember_understand::{Halt, Resolved};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::blocking;

/// Forgetting more facts than this, or more messages, takes a dialog: the words may have caught more than was meant.
const AT_ONCE: (usize, usize) = (3, 8);
const NOT_IN_PRIVATE: &str =
    "This is a private chat, so I keep nothing from it. Tell me in an ordinary chat, and I'll remember.";

pub(crate) fn tools(mind: &Mind, library: &Library) -> [Arc<dyn Tool>; 2] {
    [Arc::new(Remember(mind.clone())), Arc::new(Forget { mind: mind.clone(), library: library.clone() })]
}

/// The call that keeps a fact. One that is only pointed at is the user's last message. It blocks.
pub(crate) fn remembering(mind: &Mind, fact: &str, cx: &Context) -> Result<Resolved, Halt> {
    let text = match words::unquoted(fact) {
        pointer if words::is_pointer(&pointer) => {
            request(cx)?.map(|request| mind.said_before(&request)).transpose()?.flatten().map(|said| said.text)
        }
        fact => Some(fact),
    };
    let text = text.ok_or_else(|| Halt::Ask(remember_what(cx.language)))?;
    // A secret must not get as far as the action log.
    Remember(mind.clone()).check(&text, cx).map_err(|refusal| Halt::Say(refusal.message))?;
    Ok(Resolved::new(ToolName::MemoryRemember, &Kept { text }))
}

/// The call that forgets what some words point at. It blocks.
pub(crate) fn forgetting(mind: &Mind, words: &str, cx: &Context) -> Result<Resolved, Halt> {
    let doomed = mind.to_forget(words, request(cx)?.as_ref())?;
    if doomed.is_empty() {
        return Err(Halt::Say(nothing_to_forget(cx.language)));
    }
    Ok(Resolved::new(ToolName::MemoryForget, &doomed))
}

ember_language::sentences! {
    remember_what() {
        en: "What should I remember?", de: "Was soll ich mir merken?", fr: "Que dois-je retenir ?",
        es: "¿Qué debo recordar?", it: "Che cosa devo ricordare?", pt: "O que devo guardar?",
    }
    remembered(fact) {
        en: "I'll remember that: {fact}.", de: "Das merke ich mir: {fact}.", fr: "Je le retiens : {fact}.",
        es: "Lo recordaré: {fact}.", it: "Me lo ricorderò: {fact}.", pt: "Vou lembrar-me disto: {fact}.",
    }
    nothing_to_forget() {
        en: "I found nothing like that to forget. The Memory page shows all that I know about you.",
        de: "Ich habe nichts dergleichen gefunden. Unter Memory steht alles, was ich über dich weiß.",
        fr: "Je n'ai rien trouvé de tel à oublier. La page Memory montre tout ce que je sais de toi.",
        es: "No he encontrado nada así que olvidar. La página Memory muestra todo lo que sé de ti.",
        it: "Non ho trovato niente del genere da dimenticare. La pagina Memory mostra tutto ciò che so di te.",
        pt: "Não encontrei nada assim para esquecer. A página Memory mostra tudo o que sei sobre ti.",
    }
}

struct Remember(Mind);

#[derive(Serialize, Deserialize, JsonSchema)]
struct Kept {
    text: String,
}

#[async_trait]
impl Tool for Remember {
    fn name(&self) -> &str {
        ToolName::MemoryRemember.as_str()
    }

    fn description(&self) -> &str {
        "Keeps a fact about the user, exactly as they worded it."
    }

    fn parameters(&self) -> Value {
        schema_of::<Kept>()
    }

    async fn propose(&self, given: &Value, cx: &Context) -> Result<Proposal> {
        let Kept { text } = arguments(given)?;
        self.check(&text, cx)?;
        Ok(Proposal::new(Effect::InternalWrite, format!("Remember: {text}")))
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let Kept { text } = arguments(call.arguments())?;
        let (mind, source, said) = (self.0.clone(), self.source(&text, cx)?, text.clone());
        let facts = blocking(move || mind.remember(&said, source.map(|message| message.id).as_ref())).await?;
        let undo: Vec<(FactId, Timestamp)> = facts.into_iter().map(|fact| (fact.id, fact.learned)).collect();
        let text = remembered(cx.language, wording::quoted(cx.language, text.trim_end_matches(['.', '!'])));
        Ok(Outcome { text, undo: Some(json!(undo)), ..Outcome::default() })
    }

    async fn undo(&self, record: &Value, _cx: &Context) -> Result<String> {
        let (mind, facts): (_, Vec<(FactId, Timestamp)>) = (self.0.clone(), arguments(record)?);
        blocking(move || mind.unremember(&facts)).await?;
        Ok("I no longer keep that as a fact.".into())
    }
}

impl Remember {
    fn check(&self, text: &str, cx: &Context) -> Result<()> {
        if let Some(request) = request(cx)?
            && cx.state.store.conversation(&request.conversation)?.private
        {
            return Err(Error::refused(NOT_IN_PRIVATE));
        }
        self.0.check_fact(text)?;
        self.source(text, cx).map(drop)
    }

    /// The user's message that holds `text`. A model or a page can't put words in their mouth.
    fn source(&self, text: &str, cx: &Context) -> Result<Option<Message>> {
        let Some(run) = &cx.run else { return Ok(None) };
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
        let has_it = |said: &str| letters(said).contains(&letters(text));
        let not_theirs = || Error::refused("I remember only what you tell me in your own words.");
        match request(cx)? {
            Some(request) => {
                let recent = cx.state.store.remembered_messages(&request.conversation, None, Some(&request.id), 4)?;
                recent
                    .into_iter()
                    .rfind(|message| message.role == Role::User && has_it(&message.text))
                    .map(Some)
                    .ok_or_else(not_theirs)
            }
            None if has_it(&cx.state.store.run(run)?.head.request) => Ok(None),
            None => Err(not_theirs()),
        }
    }
}

struct Forget {
    mind: Mind,
    library: Library,
}

#[async_trait]
impl Tool for Forget {
    fn name(&self) -> &str {
        ToolName::MemoryForget.as_str()
    }

    fn description(&self) -> &str {
        "Forgets facts about the user for good, by their ids."
    }

    fn parameters(&self) -> Value {
        json!({"type": "object", "properties": {"facts": {"type": "array", "items": {"type": "string"}}}, "required": ["facts"]})
    }

    /// Nothing here names what is forgotten, since the action log keeps it. Only a dialog does, and that is erased.
    async fn propose(&self, given: &Value, cx: &Context) -> Result<Proposal> {
        let doomed: Doomed = arguments(given)?;
        let facts = cx.state.store.fact_texts(&doomed.facts)?;
        if doomed.is_empty() || facts.len() < doomed.facts.len() {
            return Err(Error::not_found("That is already forgotten."));
        }
        let summary = format!("Forget {}", amount(&doomed));
        let is_few = facts.len() <= AT_ONCE.0 && doomed.messages.len() <= AT_ONCE.1;
        let is_own_wish = request(cx)?.is_none_or(|request| !request.labels.is_untrusted());
        if is_few && is_own_wish && !doomed.is_guess && !doomed.is_everything {
            return Ok(Proposal::new(Effect::InternalWrite, summary));
        }
        let listed: String = facts.iter().take(12).map(|fact| format!("• {}\n", fact.text)).collect();
        let more = if facts.len() > 12 { "…\n" } else { "" };
        let detail = format!("{listed}{more}This can't be undone. Your conversations stay until you delete them.");
        Ok(Proposal { detail, button: "Forget".into(), ..Proposal::new(Effect::Irreversible, summary) })
    }

    async fn run(&self, call: Approved, _cx: &Context) -> Result<Outcome> {
        let (mind, doomed): (_, Doomed) = (self.mind.clone(), arguments(call.arguments())?);
        let what = if doomed.facts.len() > 1 { amount(&doomed) } else { "that".into() };
        let forgotten = blocking(move || mind.forget(&doomed)).await;
        self.library.forget_prompts();
        let text =
            format!("I've forgotten {what}. Only the chats where it came up still show it, until you delete them.");
        forgotten.map(|()| Outcome { text, ..Outcome::default() })
    }
}

fn amount(doomed: &Doomed) -> String {
    match (doomed.facts.len(), doomed.messages.len()) {
        (0, 0) => "what I haven't read yet".into(),
        (0, 1) => "one message".into(),
        (0, messages) => format!("{messages} messages"),
        (1, _) => "one fact".into(),
        (facts, _) => format!("{facts} facts"),
    }
}

/// The message that started the call's run.
fn request(cx: &Context) -> Result<Option<Message>> {
    let messages = cx.run.as_ref().map(|run| cx.state.store.messages_of_run(run)).transpose()?.unwrap_or_default();
    Ok(messages.into_iter().find(|message| message.role == Role::User))
}
