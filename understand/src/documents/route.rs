//! Whether a message is a question for documents, and for which: those attached to it, those that the conversation is
//! about, or whichever in the granted folders may answer it.

use std::path::PathBuf;

use ember_language::{figures, words};
use ember_models::Grammar;
use ember_protocol::{Call, Form, Labels, Result, Task, ToolName};
use ember_tools::arguments;
use ember_tools::documents::{self, Search, Wanted};
use ember_tools::files::{self, Listing};
use ember_tools::things::Thing;

use super::{Wish, wish};
use crate::material::{self, Material};
use crate::prompt::fixed::{FOLLOW_UP, OWN};
use crate::resolve::{has_ending, named_files};
use crate::things::{Things, blocking};
use crate::work::{Purpose, is_a_choice, purpose};
use crate::{Decision, Host, Scene, Turn, Work};

/// What the reader made of a message, as far as documents are concerned. It sees none of them.
enum Read {
    /// The task at this position looks in documents, or in this file.
    Asked(usize, String),
    /// It shows this file.
    Shown(String),
    /// It looks somewhere else, or comes to a remark.
    Elsewhere,
    /// A model is to reply.
    Work(Work),
}

/// What a look among the user's things comes to.
enum Found {
    It,
    /// Only something with a name that is spelled much the same.
    LookAlike,
    Nothing,
}

struct Router<'a> {
    decision: Decision,
    turn: &'a Turn,
    scene: &'a Scene,
    host: &'a dyn Host,
}

/// Where a message is a question for documents, a search takes the place of what it was read as.
pub(crate) async fn refined(decision: Decision, turn: &Turn, scene: &Scene, host: &dyn Host) -> Result<Decision> {
    let Some(read) = Read::of(&decision) else { return Ok(decision) };
    let mut router = Router { decision, turn, scene, host };
    if turn.has_attachments {
        router.with_attachments(read).await?;
    } else if let Read::Asked(at, file) = read {
        router.asked(at, file).await?;
    } else if host.reads_well() && !Material::find(&turn.text).is_some_and(|material| material.is_long()) {
        let _is_routed =
            router.named_file(&read).await? || router.follow_up(&read).await? || router.own_affairs(&read).await?;
    }
    Ok(router.decision)
}

impl Read {
    fn of(decision: &Decision) -> Option<Self> {
        for (at, call) in decision.tasks.iter().enumerate().filter_map(|(at, task)| Some((at, call_of(task)?))) {
            match call.tool.parse() {
                Ok(ToolName::DocumentsSearch) => {
                    let Search { file, figure, .. } = arguments(&call.arguments).ok()?;
                    return figure.is_none().then_some(Self::Asked(at, file));
                }
                Ok(ToolName::FilesRead) => match arguments(&call.arguments).ok()? {
                    files::Read { path, .. } if std::path::Path::new(&path).is_dir() => return None,
                    files::Read { path, about: Some(_) } => return Some(Self::Asked(at, path)),
                    files::Read { path, .. } if decision.tasks.len() == 1 => return Some(Self::Shown(path)),
                    _ => {}
                },
                _ => {}
            }
        }
        let is_for_documents = decision.tool.as_deref() == Some(ToolName::DocumentsSearch.as_str());
        match (&decision.tasks[..], &decision.work) {
            // With no folder and nothing attached to this message, a search comes to a remark.
            ([Task::Say { .. }], None) if is_for_documents => Some(Self::Asked(0, String::new())),
            ([Task::Say { .. }], None) if decision.tool.is_none() => Some(Self::Elsewhere),
            ([Task::Call { call, .. }], None) if call.tool.parse().is_ok_and(|tool: ToolName| !tool.writes()) => {
                Some(Self::Elsewhere)
            }
            ([], Some((work @ (Work::Talk | Work::Reply | Work::Draft | Work::Derive), _))) => Some(Self::Work(*work)),
            _ => None,
        }
    }
}

fn call_of(task: &Task) -> Option<&Call> {
    if let Task::Call { call, .. } = task { Some(call) } else { None }
}

impl Router<'_> {
    /// A fact is found in seconds, where reading everything takes minutes.
    async fn with_attachments(&mut self, read: Read) -> Result<()> {
        let (text, is_question) = (&self.turn.text, words::is_question(&self.turn.text));
        // No one passage says which of several offers is the best.
        let has_several = self.scene.cx.attachments.len() > 1 && self.decision.tasks.len() <= 1;
        if has_several && is_question && self.host.reads_well() && is_a_choice(text, self.host).await? {
            self.decision.work = Some((Work::Team(Form::Comparison), self.decision.request.clone()));
            (self.decision.tasks, self.decision.tool) = (Vec::new(), None);
            return Ok(());
        }
        // A question that comes with a file, and that no tool answers, is about the file.
        let is_about_it = is_question && self.decision.tasks.first().and_then(call_of).is_none();
        let wish = match wish(text, self.host).await? {
            Wish::Nothing if is_about_it => Wish::Of(Wanted::Fact),
            wish => wish,
        };
        let search = Search { wanted: wish.wanted(), ..self.search() };
        match read {
            Read::Asked(..) | Read::Shown(_) if wish == Wish::Of(Wanted::Whole) && self.decision.tasks.len() == 1 => {
                self.read_whole()
            }
            Read::Asked(at, file) => self.decision.tasks[at] = self.task(&Search { file, ..search }),
            Read::Work(Work::Draft) if !is_question => {}
            Read::Work(Work::Talk | Work::Reply) if wish == Wish::Unread && is_question => self.instead(&search),
            _ if wish.is_pointed() => self.instead(&search),
            _ => {}
        }
        Ok(())
    }

    /// A question that was read as one for documents.
    async fn asked(&mut self, at: usize, file: String) -> Result<()> {
        let (near, before) = self.conversation().unwrap_or_default();
        if near.is_empty() && call_of(&self.decision.tasks[at]).is_none() {
            return Ok(());
        }
        if !near.is_empty() && self.decision.tasks.len() == 1 && self.host.reads_well() {
            self.decision.request = self.standing_alone(&before).await?.unwrap_or(self.decision.request.clone());
        }
        let wanted = self.wish_of(&self.decision.request).await?.wanted();
        // What she once told Ember may answer what her papers don't.
        let is_unasked = file.is_empty()
            && near.is_empty()
            && self.decision.tasks.len() == 1
            && !words::Topic::File.is_in(&self.turn.text)
            && self.host.recalls(&self.turn.text).await;
        self.go_on(Some(at), Search { file, wanted, near, is_unasked, ..self.search() });
        Ok(())
    }

    /// A message that names a granted file, and wants more than to see it.
    async fn named_file(&mut self, read: &Read) -> Result<bool> {
        let file = match read {
            Read::Shown(path) => Some(path.clone()),
            Read::Work(work) => self.file_in_words(*work).await?,
            _ => None,
        };
        let Some(file) = file else { return Ok(false) };
        if let Wish::Of(wanted) = wish(&self.turn.text, self.host).await? {
            self.instead(&Search { file, wanted: Some(wanted), ..self.search() });
        }
        Ok(true)
    }

    /// The one granted file whose name is in the message. For a summary its title will do: "my contract".
    async fn file_in_words(&self, work: Work) -> Result<Option<String>> {
        let name = self.turn.text.split_whitespace().map(words::tidy).find(|word| has_ending(word));
        if !self.has_folders() || name.is_none() && !matches!(work, Work::Draft | Work::Reply) {
            return Ok(None);
        }
        let (cx, words) = (self.scene.cx.clone(), name.clone().unwrap_or(self.turn.text.clone()));
        let found = blocking(move || Ok(named_files(&words, &Listing::of(&cx).unwrap_or_default().files))).await?;
        let [file] = &found[..] else { return Ok(None) };
        let is_meant = name.is_some() || purpose(&self.turn.text, self.host).await? == Some(Purpose::Summarize);
        Ok(is_meant.then(|| file.display().to_string()))
    }

    /// A message that goes on about the document of an earlier turn.
    async fn follow_up(&mut self, read: &Read) -> Result<bool> {
        let may_follow = words::is_question(&self.turn.text) || matches!(read, Read::Work(Work::Draft));
        let Some((near, before)) = self.conversation().filter(|_| may_follow) else { return Ok(false) };
        let Some(request) = self.standing_alone(&before).await? else { return Ok(false) };
        let wish = self.wish_of(&request).await?;
        // A new text from Ember's last one needs no document.
        let is_whole = wish == Wish::Of(Wanted::Whole) && matches!(read, Read::Work(work) if *work != Work::Derive);
        if wish.is_pointed() || is_whole {
            self.decision.request = request;
            self.go_on(None, Search { wanted: wish.wanted(), near, ..self.search() });
        }
        Ok(true)
    }

    /// A question that names no document, where one in the folders comes close to it. The index is asked before the
    /// model is, since it answers sooner and rules out most talk.
    async fn own_affairs(&mut self, read: &Read) -> Result<bool> {
        if !self.has_folders() || !self.host.may_see_private() || !words::is_question(&self.turn.text) {
            return Ok(false);
        }
        let is_beside = match (read, self.decision.tasks.first().and_then(call_of)) {
            (Read::Work(Work::Talk | Work::Reply), _) | (Read::Elsewhere, None) => false,
            (_, Some(call)) if call.tool == ToolName::WebSearch.as_str() => false,
            (_, Some(call)) => match self.finds(call).await? {
                Found::It => return Ok(false),
                Found::LookAlike => false,
                Found::Nothing => true,
            },
            _ => return Ok(false),
        };
        let (cx, question) = (self.scene.cx.clone(), material::shortened(&self.turn.text));
        let asked = question.clone();
        // Talk goes on, whatever is wrong with the folders.
        if !blocking(move || documents::may_answer(&asked, &cx)).await.unwrap_or(false)
            || OWN.pick(question, &["papers", "general"], &Labels::default(), self.host).await? != Some("papers")
        {
            return Ok(false);
        }
        let wanted = wish(&self.turn.text, self.host).await?.wanted().filter(|wanted| *wanted != Wanted::Whole);
        let search = Search {
            wanted: wanted.or(Some(Wanted::Fact)),
            is_unasked: !is_beside,
            is_second_try: is_beside,
            ..self.search()
        };
        match is_beside {
            true => self.decision.tasks.push(self.task(&search)),
            false => self.instead(&search),
        }
        Ok(true)
    }

    /// What a call will find, if it looks for something among her events, reminders or notes.
    async fn finds(&self, call: &Call) -> Result<Found> {
        let field = match call.tool.parse() {
            Ok(ToolName::CalendarList | ToolName::RemindersList) => "about",
            Ok(ToolName::NotesSearch) => "query",
            _ => return Ok(Found::It),
        };
        let Some(name) = call.arguments[field].as_str().filter(|name| !name.is_empty()) else { return Ok(Found::It) };
        let text = |thing: &Thing| format!("{} {}", thing.title, thing.text);
        let alike = words::resembling(name, Things::load(self.scene, self.turn).await?.all, text);
        let wanted = words::stems(name);
        Ok(match alike.iter().any(|thing| words::stems(&text(thing)).iter().any(|stem| wanted.contains(stem))) {
            true => Found::It,
            false if alike.is_empty() => Found::Nothing,
            false => Found::LookAlike,
        })
    }

    /// What a request is after that may have been put together from two turns. It keeps the wording of the first, so
    /// a sum is worked out only if her own message asks for one, or has a figure for it.
    async fn wish_of(&self, request: &str) -> Result<Wish> {
        let (whole, own) = (wish(request, self.host).await?, &self.turn.text);
        let may_be_carried = whole == Wish::Of(Wanted::Amount)
            && request != own
            && figures::all(&words::in_digits(own)).next().is_none();
        let is_a_fact = may_be_carried && wish(own, self.host).await? == Wish::Of(Wanted::Fact);
        Ok(if is_a_fact { Wish::Of(Wanted::Fact) } else { whole })
    }

    /// The files that the conversation is about, and the last request about them.
    fn conversation(&self) -> Option<(Vec<PathBuf>, String)> {
        let earlier = self.turn.earlier.as_ref()?;
        let (mut near, mut before) = (earlier.attachments.clone(), earlier.said.clone());
        if let Some((call, outcome)) = self.scene.last.last() {
            let search = arguments::<Search>(&call.arguments).ok();
            let search = search.filter(|_| call.tool == ToolName::DocumentsSearch.as_str());
            let is_read = search.is_some() || call.tool == ToolName::FilesRead.as_str();
            // A figure's follow-up is a query's business, and a guess that came to nothing has no document.
            if search
                .as_ref()
                .is_some_and(|search| search.figure.is_some() || search.is_unasked && !earlier.has_sources)
            {
                return None;
            }
            let file = outcome.subject.as_ref().and_then(|file| file.as_str()).map(PathBuf::from);
            near.extend(file.filter(|file| is_read && !near.contains(file)));
            before = search.map_or(before, |search| search.query);
        }
        (!near.is_empty()).then_some((near, before))
    }

    /// The message as a request that needs no earlier one, unless it is about something else.
    async fn standing_alone(&self, before: &str) -> Result<Option<String>> {
        let (before, now) = (material::own_words(before), material::shortened(&self.turn.text));
        let (question, grammar) = (format!("Before: {before}\nNow: {now}"), Grammar::Regex(r"[^\n]{2,300}\n?".into()));
        let written = FOLLOW_UP.ask(question, grammar, 60, &Labels::default(), self.host).await?;
        if words::split(&written).len() < 2 {
            return Ok(None);
        }
        // It must still ask what she asks now.
        let kept = words::stems(&written);
        let is_kept = |stem: &&String| kept.iter().any(|other| words::alike(stem, other));
        let own = words::stems(&now);
        let is_faithful = 2 * own.iter().filter(is_kept).count() >= own.len();
        Ok(Some(if is_faithful { written.trim().to_owned() } else { now }))
    }

    /// Makes a search that may lean on earlier turns. Their attachments go to readers, where all of them is wanted.
    fn go_on(&mut self, at: Option<usize>, mut search: Search) {
        let attached = self.turn.earlier.as_ref().map_or(&[][..], |earlier| &earlier.attachments);
        if search.wanted == Some(Wanted::Whole) && search.file.is_empty() {
            match search.near.pop() {
                Some(file) if attached.contains(&file) && self.decision.tasks.len() <= 1 => return self.read_whole(),
                file => search.file = file.unwrap_or_default().display().to_string(),
            }
        }
        match at {
            Some(at) => self.decision.tasks[at] = self.task(&search),
            None => self.instead(&search),
        }
        self.decision.tool = Some(ToolName::DocumentsSearch.to_string());
    }

    fn read_whole(&mut self) {
        let work = self.decision.work.take().map_or(Work::Reply, |(work, _)| work);
        self.decision.work = Some((work, self.decision.request.clone()));
        self.decision.tasks.clear();
        self.decision.tool = Some(ToolName::DocumentsSearch.to_string());
    }

    fn instead(&mut self, search: &Search) {
        (self.decision.tasks, self.decision.work) = (vec![self.task(search)], None);
        self.decision.tool = Some(ToolName::DocumentsSearch.to_string());
    }

    fn search(&self) -> Search {
        Search { query: self.decision.request.clone(), ..Search::default() }
    }

    fn task(&self, search: &Search) -> Task {
        let call = Call::new(ToolName::DocumentsSearch, search);
        Task::Call { call, labels: Some(Labels::default()), blank: None, language: self.decision.language }
    }

    fn has_folders(&self) -> bool {
        !self.scene.cx.state.settings.get().folders.is_empty()
    }
}
