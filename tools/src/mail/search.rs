//! `mail.search`: lists mail, or finds the passages that answer a question.

use async_trait::async_trait;
use chrono::{Days, NaiveDate};
use ember_guard::Approved;
use ember_language::when::Now;
use ember_language::wording::literal;
use ember_protocol::{Effect, Labels, Language, Outcome, Passage, Proposal, Reach, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::imap::{Depth, Folder, Mailbox, Matches, string};
use super::opened::Opened;
use super::received::Received;
use super::threads::{self, Thread};
use super::{require_reading, says};
use crate::{Context, Tool, arguments, rank, schema_of, short_date};

const MAX_LISTED: usize = 10;
const MAX_PASSAGES: usize = 4;
/// Who wrote longer ago than this has written again, or has stopped waiting.
const WAITING: Days = Days::new(21);

pub(super) struct Search;

/// The arguments of `mail.search`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Query {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub from: String,
    /// Searches the mail that the user sent
    #[serde(skip_serializing_if = "String::is_empty")]
    pub to: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub words: String,
    pub unread: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<NaiveDate>,
    /// Return their text, and not just a list
    pub read: bool,
    /// Only the newest one
    pub latest: bool,
    /// Only threads that the user has not answered
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unanswered: bool,
}

#[async_trait]
impl Tool for Search {
    fn name(&self) -> &str {
        ToolName::MailSearch.as_str()
    }

    fn description(&self) -> &str {
        "Searches and reads the user's email."
    }

    fn parameters(&self) -> Value {
        schema_of::<Query>()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        require_reading(cx)?;
        let query: Query = arguments(value)?;
        let summary = format!("Search your mail{}", query.describe(&crate::now(&cx.state, Language::English)));
        let sent = [query.from, query.to, query.words].join(" ").trim().to_owned();
        let reach = (!sent.is_empty()).then_some(Reach::Query(sent));
        Ok(Proposal { button: "Search".into(), reach, ..Proposal::new(Effect::Read, summary) })
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let query: Query = arguments(call.arguments())?;
        cx.net.outward(cx.run.as_ref(), "Searched your mail", &call.arguments().to_string())?;
        let mut mailbox = Mailbox::open(cx).await?;
        if query.unanswered {
            return query.waiting(mailbox, cx).await;
        }
        let mut matches = query.search(&mut mailbox).await?;
        let is_in_attachments = matches.count == 0 && query.read && !query.words.trim().is_empty();
        if is_in_attachments {
            matches = query.with_attachments(&mut mailbox).await?;
        }
        mailbox.close().await;
        let Matches { newest, mut count } = matches;
        let mut mails = rank::blocking(move || Ok(newest.into_iter().map(Opened::new).collect::<Vec<_>>())).await?;
        if is_in_attachments {
            mails.retain(|opened| opened.attachments_mention(&query.words));
            mails.truncate(if query.latest { 1 } else { MAX_LISTED });
            count = mails.len();
        }
        let newest: Vec<&Received> = mails.iter().map(|opened| &opened.mail).collect();

        let mut outcome = Outcome {
            labels: newest.iter().fold(Labels::private(), |labels, mail| labels.with(&mail.labels())),
            subject: newest.first().map(|mail| json!({ "message": mail.id })),
            text: query.heading(count, newest.len(), &cx.now()),
            ..Outcome::default()
        };
        if query.read {
            outcome.passages = passages(&mails, &query, cx).await?;
            let is_cited =
                |opened: &&Opened| outcome.passages.iter().any(|passage| passage.source.location == opened.location());
            outcome.caveats = mails.iter().filter(is_cited).flat_map(|opened| opened.caveats(cx.language)).collect();
            if query.words.is_empty() && !query.latest && count > MAX_PASSAGES {
                outcome.caveats.push(says::read_the_newest(cx.language, MAX_PASSAGES, count));
            }
        } else if count > 0 {
            outcome.text += &format!("\n{}", newest.iter().map(|mail| line(mail, &query, cx)).collect::<String>());
        }
        Ok(outcome)
    }
}

impl Query {
    /// The unanswered threads: of the last weeks, unless it says since when.
    async fn waiting(mut self, mut mailbox: Mailbox, cx: &Context) -> Result<Outcome> {
        let now = cx.now();
        self.since.get_or_insert(self.before.unwrap_or(now.today()) - WAITING);
        let criteria = [vec![self.conditions()], self.keywords()].concat().join(" ");
        let (threads, count) = threads::unanswered(&mut mailbox, &criteria, cx).await?;
        mailbox.close().await;
        let text = match threads.len() {
            0 => says::none_unanswered(cx.language, self.describe(&now)),
            _ => format!("{}\n", says::unanswered(cx.language, self.describe(&now))),
        };
        let lines: String = threads.iter().map(|mails| line(&mails[0], &self, cx)).collect();
        let found: Vec<Thread> = threads.iter().map(|mails| Thread::of(mails, cx)).collect();
        let most = threads::MOST_MAILS.0;
        Ok(Outcome {
            text: text + &lines,
            labels: threads.iter().flatten().fold(Labels::private(), |labels, mail| labels.with(&mail.labels())),
            caveats: Vec::from_iter((count > most).then(|| says::read_the_newest(cx.language, most, count))),
            subject: Some(json!({ "threads": found })),
            ..Outcome::default()
        })
    }

    /// "I found 2 unread mails from Kim:"
    fn heading(&self, count: usize, shown: usize, now: &Now) -> String {
        let (language, which) = (now.language, self.describe(now));
        let mails = match (count, self.unread) {
            (0, false) => return says::found_none(language, which),
            (0, true) => return says::found_none_unread(language, which),
            (1, false) => says::one_mail(language),
            (1, true) => says::one_unread(language),
            (_, false) => says::mails(language, count),
            (_, true) => says::unread_mails(language, count),
        };
        if shown < count { says::found_more(language, mails, which) } else { says::found(language, mails, which) }
    }

    /// Its conditions, each after a space.
    fn describe(&self, now: &Now) -> String {
        let language = now.language;
        let parts = [
            (!self.from.is_empty()).then(|| says::from(language, &self.from)),
            (!self.to.is_empty()).then(|| says::to(language, &self.to)),
            (!self.words.is_empty()).then(|| says::about(language, &self.words)),
            self.since.map(|day| says::since(language, short_date(day, now))),
            self.before.map(|day| says::before(language, short_date(day, now))),
        ];
        parts.into_iter().flatten().map(|part| format!(" {part}")).collect()
    }

    /// Its conditions for the server, but for its words.
    fn conditions(&self) -> String {
        let mut fixed = vec![if self.unread { "UNSEEN UNDELETED" } else { "UNDELETED" }.to_owned()];
        for (key, name) in [("FROM", &self.from), ("TO", &self.to)] {
            fixed.extend(name.split_whitespace().take(4).map(|word| format!("{key} {}", string(word))));
        }
        for (key, day) in [("SINCE", self.since), ("BEFORE", self.before)] {
            fixed.extend(day.map(|day| format!("{key} {}", day.format("%d-%b-%Y"))));
        }
        fixed.join(" ")
    }

    /// A condition for each of its words.
    fn keywords(&self) -> Vec<String> {
        self.words.split_whitespace().take(8).map(|word| format!("OR SUBJECT {0} BODY {0}", string(word))).collect()
    }

    /// The newest mails that may have attachments. A server doesn't look for words in those.
    async fn with_attachments(&self, mailbox: &mut Mailbox) -> Result<Matches> {
        let folder = if self.to.is_empty() { Folder::Inbox } else { Folder::Sent };
        let criteria = format!("{} HEADER Content-Type \"multipart/mixed\"", self.conditions());
        mailbox.search(folder, &criteria, MAX_LISTED, Depth::Text).await
    }

    /// Mail with all the words, in the inbox or else the archive; failing that, mail with any of them.
    async fn search(&self, mailbox: &mut Mailbox) -> Result<Matches> {
        let words = self.keywords();
        let mut searches = vec![words.join(" ")];
        // A list would pass loose matches off as exact ones, while passages are ranked afterwards.
        if self.read && words.len() > 1 {
            searches.push(format!("{}{}", "OR ".repeat(words.len() - 1), words.join(" ")));
        }
        let folders: &[Folder] = match (self.to.is_empty(), self.from.is_empty() && words.is_empty()) {
            (false, _) => &[Folder::Sent],
            (true, true) => &[Folder::Inbox],
            (true, false) => &[Folder::Inbox, Folder::Archive],
        };
        let (limit, depth) =
            (if self.latest { 1 } else { MAX_LISTED }, if self.read { Depth::Text } else { Depth::Headers });
        for words in searches {
            for &folder in folders {
                let matches =
                    mailbox.search(folder, format!("{} {words}", self.conditions()).trim(), limit, depth).await?;
                if matches.count > 0 {
                    return Ok(matches);
                }
            }
        }
        Ok(Matches::default())
    }
}

fn sent_at(mail: &Received, cx: &Context) -> Option<String> {
    let time = mail.time?.with_timezone(&cx.state.clock.zone());
    Some(match cx.language {
        Language::English => time.format("%a %-d %b %Y, %H:%M").to_string(),
        _ => cx.now().exact(time),
    })
}

fn line(mail: &Received, query: &Query, cx: &Context) -> String {
    let who = mail.to.first().filter(|_| !query.to.is_empty()).map_or(mail.sender(), |to| &to.address);
    let notes: Vec<String> = sent_at(mail, cx)
        .into_iter()
        .chain((mail.is_unread && !query.unread).then(|| says::unread(cx.language)))
        .collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    // A subject is a stranger's text, and must not become a link or a picture.
    format!("\n- **{}**: {}{notes}", literal(who), literal(&mail.subject))
}

async fn passages(mails: &[Opened], query: &Query, cx: &Context) -> Result<Vec<Passage>> {
    let each: Vec<Vec<Passage>> = mails.iter().map(|opened| opened.passages(sent_at(&opened.mail, cx))).collect();
    if query.words.is_empty() {
        let share = (MAX_PASSAGES / each.len().max(1)).max(1);
        return Ok(each.into_iter().flat_map(|mail| mail.into_iter().take(share)).take(MAX_PASSAGES).collect());
    }
    let (words, finder, all) = (query.words.clone(), cx.finder.clone(), each.concat());
    let opening = all.iter().take(MAX_PASSAGES).cloned().collect();
    let best = rank::blocking(move || Ok(rank::best(&words, all, MAX_PASSAGES, &*finder))).await?;
    Ok(if best.is_empty() { opening } else { best })
}
