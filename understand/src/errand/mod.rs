//! What a message can ask for, in the words that the model writes. The grammar and the notation derive from these types.

mod argument;
pub mod files;
pub mod lookups;
pub mod mail;
pub mod things;

pub use argument::{Free, Quote, Time};
use ember_protocol::ToolName;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use things::Kind;

/// One thing that a message asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Remind(things::Remind),
    Timer(things::Timer),
    Routine(things::Routine),
    AddEvent(things::Event),
    AddItem(things::Add),
    Note(things::Note),
    EditNote(things::EditNote),
    Move(things::Move),
    Edit(things::Edit),
    Remove(things::Remove),
    Done(things::Tick),
    Untick(things::Tick),
    Show(things::Show),
    Free(things::Period),
    Brief(things::Period),
    /// What follows happens only if the calendar is free then.
    IfFree(things::Period),
    /// What follows happens only if this holds, by what was just looked up.
    OnlyIf {
        condition: Quote,
    },
    /// What follows happens only if the condition before it failed.
    Otherwise {},
    Calc(lookups::Calc),
    Clock(lookups::Clock),
    Weather(lookups::Weather),
    Search(lookups::Search),
    Open(lookups::Open),
    Documents(lookups::Documents),
    ReadFile(files::ReadFile),
    WriteFile(files::WriteFile),
    MoveFile(files::MoveFile),
    DeleteFile(files::DeleteFile),
    Mail(mail::Mail),
    Reply(mail::Reply),
    SendDraft(mail::SendDraft),
    Invite(mail::Invite),
    Inbox(mail::Inbox),
    Remember {
        fact: Quote,
    },
    Forget {},
    /// What Ember knows of the user, or of someone close to her.
    Recall {
        about: Option<Quote>,
    },
    /// One of the MCP tools on offer.
    Use {
        tool: Quote,
    },
    Undo {},
    /// An answer to a proposal.
    Yes {},
    No {},
    /// "What can you do?"
    Help {},
    /// An order that Ember has no tool for.
    Cannot {},
    Talk {},
    /// A text to write, or something to do with a given one.
    Write(Job),
    Plan(Job),
    Compare(Job),
    Report(Job),
    /// The last team's work again, changed.
    Redo {
        old: Option<Quote>,
        new: Option<Quote>,
    },
}

/// Work for a writer or a team.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    /// The words that ask for it, where the message asks for more.
    pub request: Option<Quote>,
}

impl Errand {
    /// The tool that it is for, going by its words alone.
    pub fn tool(&self) -> Option<ToolName> {
        use ToolName::*;
        Some(match self {
            Self::Remind(_) | Self::Timer(_) | Self::Routine(_) => RemindersAdd,
            Self::AddEvent(_) => CalendarAdd,
            Self::AddItem(_) => ListsAdd,
            Self::Note(_) => NotesAdd,
            Self::EditNote(_) => NotesEdit,
            Self::Move(things::Move { kind, .. }) | Self::Edit(things::Edit { kind, .. }) => {
                kind.pick([CalendarMove, RemindersMove, ListsAdd, NotesEdit])
            }
            Self::Remove(remove) => remove.kind.pick([CalendarRemove, RemindersRemove, ListsRemove, NotesEdit]),
            Self::Done(tick) | Self::Untick(tick) => {
                tick.kind.pick([RemindersDone, RemindersDone, ListsDone, ListsDone])
            }
            Self::Show(show) => show.kind.pick([CalendarList, RemindersList, ListsShow, NotesSearch]),
            Self::Free(_) | Self::Brief(_) | Self::IfFree(_) => CalendarList,
            Self::Calc(_) => Calculate,
            Self::Clock(_) => Clock,
            Self::Weather(_) => Weather,
            Self::Search(_) => WebSearch,
            Self::Open(_) => WebFetch,
            Self::Documents(_) => DocumentsSearch,
            Self::ReadFile(_) => FilesRead,
            Self::WriteFile(_) => FilesWrite,
            Self::MoveFile(_) => FilesMove,
            Self::DeleteFile(_) => FilesDelete,
            Self::Mail(_) | Self::Reply(_) | Self::SendDraft(_) | Self::Invite(_) => MailSend,
            Self::Inbox(_) => MailSearch,
            Self::Remember { .. } => MemoryRemember,
            Self::Forget {} => MemoryForget,
            _ => return None,
        })
    }

    /// Whether it could change something, or send something out of the machine.
    pub(crate) fn has_consequences(&self) -> bool {
        let others = matches!(
            self,
            Self::Search(_) | Self::Open(_) | Self::Weather(_) | Self::Use { .. } | Self::Undo {} | Self::Yes {}
        );
        others || self.tool().is_some_and(ToolName::writes)
    }

    /// Whether it makes something new, and touches nothing that is there.
    pub(crate) fn only_adds(&self) -> bool {
        matches!(
            self,
            Self::Remind(_)
                | Self::AddEvent(_)
                | Self::AddItem(_)
                | Self::Note(_)
                | Self::Mail(_)
                | Self::Reply(_)
                | Self::WriteFile(_)
                | Self::Remember { .. }
        )
    }

    /// The text that it would keep or send word for word.
    pub(crate) fn dictation(&mut self) -> Option<&mut Quote> {
        match self {
            Self::Note(note) => Some(&mut note.text),
            Self::Mail(mail) => mail.text.as_mut(),
            Self::Reply(reply) => reply.text.as_mut(),
            Self::WriteFile(file) => file.text.as_mut(),
            _ => None,
        }
    }
}
