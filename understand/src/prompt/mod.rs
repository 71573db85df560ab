//! What the reader sees around a message, and its narrow questions.

pub(crate) mod fixed;

use ember_language::when::Now;
use ember_language::wording::capitalized;
use ember_language::words::{self, Topic};
use ember_models::{Grammar, Request};
use ember_protocol::{Labels, Result};
use ember_tools::things::Thing;
use fixed::{ASPECT, CHOOSE, JUDGE, READ};
use serde_json::json;

use crate::material::{self, Material};
use crate::mcp::Offer;
use crate::things::{Things, kind};
use crate::{Earlier, Errand, Host, Turn, notation};

/// The most words of the turn before that the model sees: of the user's, and of Ember's.
const EARLIER_WORDS: (usize, usize) = (30, 30);
/// The most things that are named beside a message.
const FEW: usize = 3;
/// What stands before the message, after the lines about its surroundings.
const MESSAGE: &str = "User: ";

/// The message that a request asks to have read, if it is such a request.
pub fn message_in(request: &Request) -> Option<&str> {
    let (last, fixed) = request.messages.split_last()?;
    let text = last.text();
    (fixed == READ.messages()).then(|| text.split_once(MESSAGE).map_or(text, |(_, message)| message))
}

/// What the model sees around one message.
pub(crate) struct Prompt<'a> {
    turn: &'a Turn,
    /// The lines before the message.
    surroundings: Vec<String>,
    /// What a quote may be made of, besides the message.
    quotable: Vec<String>,
    labels: Labels,
    has_mcp_tools: bool,
    /// A word has a dot or a slash inside, as a file's name and an address have.
    has_dot: bool,
}

impl<'a> Prompt<'a> {
    /// Text that someone else may have written is never shown, and the user's things only with `shows_private`.
    pub fn new(turn: &'a Turn, things: &Things, offers: &[Offer], now: &Now, shows_private: bool) -> Self {
        let mut prompt = Self {
            turn,
            surroundings: Vec::new(),
            quotable: Vec::new(),
            labels: Labels::default(),
            has_mcp_tools: !offers.is_empty(),
            has_dot: ember_language::pattern!(r"[^\s.][./][A-Za-z]|[0-9]\.[0-9]+\.[0-9]").is_match(&turn.text),
        };
        if let Some(earlier) = &turn.earlier {
            prompt.recall(earlier, &things.last, shows_private);
        }
        // What only a pasted text names would draw the model to act on it.
        let is_pasted = Material::find(&turn.text).is_some_and(|material| material.is_pasted());
        let mut named =
            things.named_in(&if is_pasted { material::own_words(&turn.text) } else { turn.text.clone() }, now);
        named.retain(|thing| shows_private && !thing.labels.is_untrusted() && !things.last.contains(thing));
        if !named.is_empty() {
            let named = prompt.name(&named, true);
            prompt.surroundings.push(format!("Has: {named}"));
        }
        for offer in offers {
            prompt.surroundings.push(format!("Tool {}", offer.line));
            prompt.quotable.extend(offer.line.split(':').next().map(String::from));
        }
        if turn.has_attachments {
            prompt.surroundings.push("A file is attached.".into());
        }
        prompt
    }

    fn recall(&mut self, earlier: &Earlier, touched: &[Thing], shows_private: bool) {
        // Material asks for nothing a turn later either, nor does a reply that repeats it. Only an answer needs its words.
        let awaits_answer = earlier.questions.first().is_some_and(|question| question.errand.is_some());
        let material = Material::find(&earlier.said).filter(|material| material.is_pasted() || !awaits_answer);
        let is_trusted = material.is_none() && !earlier.labels.is_untrusted();
        let said = material.map_or(earlier.said.clone(), |material| material.instruction().unwrap_or_default());
        let said = start(&said, EARLIER_WORDS.0);
        let is_shown = is_trusted && (shows_private || !earlier.labels.private);
        let reply = match earlier.questions.first() {
            Some(question) if !question.choices.is_empty() => {
                format!("Which one? {}", self.name(touched, shows_private))
            }
            // What a question lists, on the lines after its first, may be anyone's text.
            Some(question) if is_shown => {
                self.labels.join(&earlier.labels);
                start(question.text.lines().next().unwrap_or_default(), EARLIER_WORDS.1)
            }
            Some(question) if question.proposed.is_empty() => "What do you mean?".into(),
            Some(_) => "Shall I?".into(),
            None if !touched.is_empty() => {
                format!(
                    "{} {}",
                    if earlier.has_changed_something { "Saved" } else { "Showed" },
                    self.name(touched, shows_private)
                )
            }
            None if is_shown => {
                self.labels.join(&earlier.labels);
                let reply = start(&earlier.reply, EARLIER_WORDS.1);
                self.quotable.push(reply.clone());
                reply
            }
            None => format!("({})", earlier.tools.last().map_or("a reply", String::as_str)),
        };
        self.surroundings.push(format!("Before: {said}\nEmber: {reply}"));
        self.quotable.push(said);
    }

    /// The first few things by their kinds, with the titles that may be shown.
    fn name(&mut self, things: &[Thing], shows_private: bool) -> String {
        let mut names = Vec::new();
        for thing in things.iter().take(FEW) {
            let kind = json!(kind(thing)).as_str().unwrap_or_default().to_owned();
            if shows_private && !thing.labels.is_untrusted() {
                let title = start(&thing.title, 8);
                names.push(format!("{kind} \"{title}\""));
                self.quotable.push(title);
                self.labels.private = true;
            } else {
                names.push(kind);
            }
        }
        names.join(", ") + if things.len() > FEW { " …" } else { "" }
    }

    /// The errands that the model reads in a text. There are none if what it wrote is not well formed.
    pub async fn read(&self, text: &str, host: &dyn Host) -> Result<Option<Vec<Errand>>> {
        self.read_with(|_| true, text, host).await
    }

    /// The same, with only some of the verbs in the grammar.
    pub async fn read_with(
        &self,
        is_offered: impl Fn(&str) -> bool,
        text: &str,
        host: &dyn Host,
    ) -> Result<Option<Vec<Errand>>> {
        let question = match self.surroundings.join("\n") {
            none if none.is_empty() => text.to_owned(),
            surroundings => format!("{surroundings}\n{MESSAGE}{text}"),
        };
        let sources: Vec<&str> = self.quotable.iter().map(String::as_str).chain([text]).collect();
        let grammar = notation::grammar(&sources, |verb| is_offered(verb) && self.allows(verb));
        let written = READ.ask(question, Grammar::Lark(grammar), 240, &self.labels, host).await?;
        let is_allowed = |errands: &Vec<Errand>| errands.iter().all(|errand| self.allows(&notation::parts(errand).0));
        Ok(notation::parse(&written).ok().filter(is_allowed))
    }

    /// Whether the turn before used a tool of a family.
    pub fn follows(&self, family: &str) -> bool {
        self.turn.earlier.as_ref().is_some_and(|earlier| earlier.tools.iter().any(|tool| tool.starts_with(family)))
    }

    /// What has nothing to point at is not on offer.
    fn allows(&self, verb: &str) -> bool {
        let earlier = self.turn.earlier.as_ref();
        let follows = |family| self.follows(family);
        let says = |topic: Topic| topic.is_in(&material::shortened(&self.turn.text));
        let (has_dot, follows_question) = (self.has_dot, self.turn.question().is_some());
        match verb {
            "yes" => self.turn.question().is_some_and(|question| !question.proposed.is_empty()),
            "no" => self.turn.question().is_some(),
            "undo" => earlier.is_some_and(|earlier| earlier.has_changed_something),
            "redo" => earlier.is_some_and(|earlier| earlier.had_a_team),
            "use" => self.has_mcp_tools,
            "read_file" | "write_file" | "move_file" | "delete_file" => {
                has_dot || says(Topic::File) || follows("files") || follows_question
            }
            "open" => has_dot || follows("web") || follows_question,
            "send_draft" => follows("mail") || follows_question || says(Topic::Draft),
            // A question beside an attachment is about that.
            "calc" | "search" | "show" => !self.turn.has_attachments,
            _ => true,
        }
    }

    /// Whether what an errand sends out holds words that the model can have only from the user's private things.
    pub fn leaks(&self, errand: &Errand) -> bool {
        let sent = match errand {
            Errand::Search(search) => &*search.query,
            Errand::Weather(weather) => weather.place.as_deref().unwrap_or_default(),
            Errand::Open(open) => &*open.address,
            _ => "",
        };
        let own = words::split(&format!(
            "{} {}",
            self.turn.text,
            self.turn.earlier.as_ref().map_or("", |earlier| &earlier.said)
        ));
        self.labels.private && words::split(sent).iter().any(|word| !own.contains(word))
    }

    /// Whether a quote is made of words that were in view. A server keeps to no grammar, so code checks.
    pub fn backs(&self, quote: &str, message: &str) -> bool {
        let sources = self.quotable.iter().map(String::as_str).chain([message]);
        let known: String = sources.map(words::fold).collect::<Vec<_>>().join(" ");
        words::is_pointer(quote) || words::is_all(quote) || words::split(quote).iter().all(|word| known.contains(word))
    }
}

/// Asks which of some titles the user means by a name that none of them has.
pub(crate) async fn choose(name: &str, titles: &[&str], labels: &Labels, host: &dyn Host) -> Result<Option<usize>> {
    let titles: Vec<String> = titles.iter().map(|title| start(title, 10)).collect();
    let question = format!("{}\nWhich is \"{name}\"?", titles.join("\n"));
    let answers: Vec<String> = titles.iter().map(|title| json!(title).to_string()).collect();
    let grammar = format!("start: ANSWER\nANSWER: \"none\" | {}", answers.join(" | "));
    let written = CHOOSE.ask(question, Grammar::Lark(grammar), 60, labels, host).await?;
    Ok(titles.iter().position(|title| title == written.trim()))
}

/// Asks which of some things a message's time says of an event.
pub(crate) async fn aspect<'a>(message: &str, choices: &[&'a str], host: &dyn Host) -> Result<Option<&'a str>> {
    let Some((last, others)) = choices.split_last() else { return Ok(None) };
    let question = format!("{message}\n{} or {last}?", capitalized(&others.join(", ")));
    ASPECT.pick(question, choices, &Labels::default(), host).await
}

/// Asks whether a condition holds, by what was looked up. There is no answer where that doesn't say.
pub(crate) async fn judge(condition: &str, found: &str, labels: &Labels, host: &dyn Host) -> Result<Option<bool>> {
    let question = format!("{}\nCondition: {condition}", start(found, 300));
    let answer = JUDGE.pick(question, &["yes", "no", "unknown"], labels, host).await?;
    Ok(answer.filter(|answer| *answer != "unknown").map(|answer| answer == "yes"))
}

/// Asks for the query that answers a question about a table.
pub(crate) async fn query(question: String, grammar: String, labels: &Labels, host: &dyn Host) -> Result<String> {
    fixed::QUERY.ask(question, Grammar::Lark(grammar), 160, labels, host).await
}

/// A text's first words, on one line.
pub(crate) fn start(text: &str, most: usize) -> String {
    let words = text.split_whitespace().take(most).map(|word| &word[..word.floor_char_boundary(60)]);
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_well_formed_and_quotes_its_message() {
        for example in READ.messages()[1..].chunks(2) {
            let (said, answer) = (words::fold(example[0].text()), example[1].text());
            let errands = notation::parse(answer).unwrap_or_else(|_| panic!("{answer}"));
            for word in errands.iter().flat_map(notation::quotes).flat_map(|quote| words::split(&quote)) {
                assert!(said.contains(&word) || ["it", "them", "all"].contains(&word.as_str()), "{word} in {answer}");
            }
        }
    }
}
