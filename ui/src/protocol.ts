// Generated from protocol/src. To refresh it: EMBER_WRITE_TYPES=1 cargo test -p ember-protocol

/** Every command by name, with what it takes and what comes back. */
export type Commands = {
  AddMcpServers: { takes: AddMcpServers, reply: Array<string> },
  CallTool: { takes: CallTool, reply: Confirmation },
  CancelPull: { takes: CancelPull, reply: null },
  ChooseMode: { takes: ChooseMode, reply: null },
  CloseMatter: { takes: CloseMatter, reply: null },
  ClosePrivateChats: { takes: ClosePrivateChats, reply: null },
  Consolidate: { takes: Consolidate, reply: number },
  DeclareOwnServer: { takes: DeclareOwnServer, reply: null },
  DeleteConversation: { takes: DeleteConversation, reply: null },
  DeleteDraft: { takes: DeleteDraft, reply: null },
  DismissBetterModel: { takes: DismissBetterModel, reply: null },
  EditFact: { takes: EditFact, reply: null },
  EditMessage: { takes: EditMessage, reply: Sent },
  EditResult: { takes: EditResult, reply: VersionId },
  EraseEverything: { takes: EraseEverything, reply: null },
  ExportCalendar: { takes: ExportCalendar, reply: string },
  ExportConversation: { takes: ExportConversation, reply: null },
  ExportData: { takes: ExportData, reply: Array<string> },
  ExportResult: { takes: ExportResult, reply: Array<string> },
  FindDocuments: { takes: FindDocuments, reply: Array<Source> },
  FindModelServers: { takes: FindModelServers, reply: Array<FoundServer> },
  FindThings: { takes: FindThings, reply: Array<Card> },
  ForgetFact: { takes: ForgetFact, reply: null },
  GetBetterModel: { takes: GetBetterModel, reply: ModelEntry | null },
  GetBrief: { takes: GetBrief, reply: Array<BriefLine> },
  GetConversation: { takes: GetConversation, reply: Transcript },
  GetEvent: { takes: GetEvent, reply: EventDetails },
  GetIndexProgress: { takes: GetIndexProgress, reply: IndexProgress },
  GetInstallation: { takes: GetInstallation, reply: Installation },
  GetMind: { takes: GetMind, reply: MindView },
  GetModelState: { takes: GetModelState, reply: ModelState },
  GetNote: { takes: GetNote, reply: NoteText | null },
  GetOwnServer: { takes: GetOwnServer, reply: OwnServer | null },
  GetResult: { takes: GetResult, reply: KeptResult },
  GetRun: { takes: GetRun, reply: Run },
  GetSettings: { takes: GetSettings, reply: Settings },
  GetSpending: { takes: GetSpending, reply: Spending },
  HasEmbedder: { takes: HasEmbedder, reply: boolean },
  HasFinder: { takes: HasFinder, reply: boolean },
  ImportCalendar: { takes: ImportCalendar, reply: string },
  ImportData: { takes: ImportData, reply: string },
  LessOfThis: { takes: LessOfThis, reply: null },
  ListActivity: { takes: ListActivity, reply: Array<AuditEntry> },
  ListAsking: { takes: ListAsking, reply: Array<Run> },
  ListCards: { takes: ListCards, reply: Array<Card> },
  ListCloudModels: { takes: ListCloudModels, reply: Array<string> },
  ListConversations: { takes: ListConversations, reply: Array<Conversation> },
  ListDrafts: { takes: ListDrafts, reply: Array<Draft> },
  ListEvents: { takes: ListEvents, reply: Array<Occurrence> },
  ListFacts: { takes: ListFacts, reply: Array<Fact> },
  ListFinishedReminders: { takes: ListFinishedReminders, reply: Array<Reminder> },
  ListLists: { takes: ListLists, reply: Array<List> },
  ListMcpTools: { takes: ListMcpTools, reply: Array<McpTool> },
  ListModels: { takes: ListModels, reply: Array<ModelEntry> },
  ListNotes: { takes: ListNotes, reply: Array<NoteEntry> },
  ListReminders: { takes: ListReminders, reply: Array<Reminder> },
  ListRemindersOn: { takes: ListRemindersOn, reply: Array<Reminder> },
  ListResults: { takes: ListResults, reply: Array<KeptResult> },
  ListRuns: { takes: ListRuns, reply: Array<Run> },
  ListSecrets: { takes: ListSecrets, reply: Array<Secret> },
  ListSubscriptions: { takes: ListSubscriptions, reply: Array<Subscription> },
  ListSuggestions: { takes: ListSuggestions, reply: Array<string> },
  ListWaiting: { takes: ListWaiting, reply: Array<Action> },
  ParseTime: { takes: ParseTime, reply: TypedTime | null },
  PinConversation: { takes: PinConversation, reply: null },
  PinFact: { takes: PinFact, reply: null },
  PreviewAdding: { takes: PreviewAdding, reply: Adding | null },
  PullModel: { takes: PullModel, reply: string },
  RefreshSubscription: { takes: RefreshSubscription, reply: string },
  RemoveMcpServer: { takes: RemoveMcpServer, reply: null },
  RemoveModel: { takes: RemoveModel, reply: null },
  RenameConversation: { takes: RenameConversation, reply: null },
  ResetAgent: { takes: ResetAgent, reply: null },
  ResumeRun: { takes: ResumeRun, reply: null },
  RetryStep: { takes: RetryStep, reply: null },
  SaveCalendar: { takes: SaveCalendar, reply: null },
  SaveNote: { takes: SaveNote, reply: SavedNote },
  SaveResultAsNote: { takes: SaveResultAsNote, reply: Confirmation },
  SearchConversations: { takes: SearchConversations, reply: Array<ConversationHit> },
  SearchMemory: { takes: SearchMemory, reply: Recalled },
  SendMessage: { takes: SendMessage, reply: Sent },
  SendWithClipboard: { takes: SendWithClipboard, reply: Sent },
  SetMcpEffect: { takes: SetMcpEffect, reply: null },
  SetSecret: { takes: SetSecret, reply: null },
  SetSetting: { takes: SetSetting, reply: Settings },
  SetSettings: { takes: SetSettings, reply: Settings },
  SkipStep: { takes: SkipStep, reply: null },
  StopRun: { takes: StopRun, reply: null },
  Subscribe: { takes: Subscribe, reply: string },
  TestConnection: { takes: TestConnection, reply: string },
  Undo: { takes: Undo, reply: string },
  UndoRun: { takes: UndoRun, reply: string },
  Unsubscribe: { takes: Unsubscribe, reply: null },
  VerifyAudit: { takes: VerifyAudit, reply: number },
};

/**
 * What a model can be trusted with, wherever it runs.
 */
export type Abilities = {
/**
 * Its readings of errands may be acted on. A model without this only proposes.
 */
reads: boolean,
/**
 * It can plan a free graph and drive a long tool loop.
 */
plans: boolean, };

/**
 * What a [`Notification`] is about.
 */
export type About = { "reminder": ReminderId } | { "run": ConversationId | null } | { "nudge": Nudge } | "other";

/**
 * One tool call as the log has it.
 */
export type Action = { id: ActionId, tool: string, arguments: JsonValue, effect: Effect, status: ActionStatus,
/**
 * The run and step that made it. An edit on a page has no step, and a run only if it is about its result.
 */
run: RunId | null, step: StepId | null,
/**
 * [`Proposal::summary`].
 */
summary: string, time: string, can_undo: boolean, };

/**
 * Names one tool call.
 */
export type ActionId = string;

/**
 * How far an action got.
 */
export type ActionStatus = "waiting" | "approved" | "started" | "done" | "failed" | "denied" | "cancelled" | "unknown" | "undone";

/**
 * Adds the servers of a pasted `mcpServers` JSON text, after a native dialog. The reply names them.
 */
export type AddMcpServers = { json: string, };

/**
 * How some words were understood. With no calls and no question, they ask for something other than adding.
 */
export type Adding = {
/**
 * The calls that add it, for [`crate::CallTool`].
 */
calls: Array<Call>,
/**
 * What each would do, in Markdown.
 */
lines: Array<string>,
/**
 * What Ember would have to know first.
 */
question: string | null, };

/**
 * Names an agent definition.
 */
export type AgentId = string;

/**
 * Task agents.
 */
export type AgentSettings = {
/**
 * Off is the simple mode: Ember does everything directly.
 */
enabled: boolean, max_parallel: number, };

/**
 * One background agent.
 */
export type AgentView = { enabled: boolean,
/**
 * What it holds, in plain sentences.
 */
holds: Array<string>,
/**
 * The share of one core that it has used since Ember started, in percent.
 */
cpu_percent: number,
/**
 * The same, as data.
 */
state: JsonValue, };

/**
 * A figure with its name, both as they are to be written.
 */
export type Amount = { name: string, value: string,
/**
 * How it came about, such as "3 × 62 + 40".
 */
working: string, };

/**
 * The window.
 */
export type AppSettings = {
/**
 * The first-run screen has been passed.
 */
welcomed: boolean,
/**
 * The servers on this computer of which the user has said whether they are local.
 */
asked_servers: Array<string>, start_at_login: boolean,
/**
 * The keys that open the bar from anywhere. Blank means none.
 */
shortcut: string, theme: Theme,
/**
 * The size of everything in the window, in percent.
 */
zoom: number, };

/**
 * One entry of the audit log.
 */
export type AuditEntry = { number: number, time: string, kind: AuditKind, run: RunId | null,
/**
 * Absent once it has been erased.
 */
payload: AuditPayload | null,
/**
 * The action that it is about, as it stands now.
 */
action: Action | null, };

/**
 * What an audit entry records.
 */
export type AuditKind = "action" | "approval" | "agent_start" | "handoff" | "outward" | "caller";

/**
 * The erasable part of an audit entry. It holds no secrets.
 */
export type AuditPayload = {
/**
 * One line in plain words.
 */
summary: string,
/**
 * The exact arguments, or exactly what was sent.
 */
detail: string, };

/**
 * One of the four background agents.
 */
export type BackgroundAgent = "memory" | "attunement" | "context" | "emotion";

/**
 * Background agents: a master switch, and one each.
 */
export type BackgroundSettings = { enabled: boolean, memory: boolean, attunement: boolean, context: boolean, emotion: boolean,
/**
 * Lets Ember notify the user of what can't wait for the brief.
 */
speak_first: boolean, };

/**
 * An argument of a call whose text is still to come.
 */
export type Blank = { field: string, text: Text, };

/**
 * A request for a big job, as it was read and as the coordinator laid it out.
 */
export type Brief = { title: string, language: Language, conditions: Array<Condition>,
/**
 * The parts that were asked for, in order: "Day 1", "Monday", "Timeline". Without any, the coordinator names them.
 */
headings: Array<string>,
/**
 * The request doesn't say how many parts there are.
 */
isCountAssumed: boolean,
/**
 * What each of a series of parts holds, such as "Dinner". Sections have nothing here.
 */
lines: Array<string>,
/**
 * Each part follows on from those before it, as the days of a trip do.
 */
isInSequence: boolean,
/**
 * What code has worked out.
 */
figures: Array<Amount>,
/**
 * The budget's split.
 */
shares: Array<Amount>,
/**
 * The shares are what the parts' own prices add up to.
 */
isPriced: boolean,
/**
 * A line for each part, which says what is in it.
 */
outline: Array<string>,
/**
 * The label that each of a series of parts begins with, such as "**Ingredients:**".
 */
lead: string,
/**
 * The parts of the chosen draft, where that stands in place of an outline.
 */
drafts: Array<Drafted>,
/**
 * What the pick of a comparison must have.
 */
needs: Array<Threshold>,
/**
 * What decides the pick, where a figure does.
 */
ranking: Ranking | null, };

/**
 * A line of the brief.
 */
export type BriefLine = { kind: LineKind,
/**
 * Plain text.
 */
text: string, link: Link,
/**
 * Ember has spoken first about it.
 */
raised: Nudge | null, };

/**
 * Limits on cloud spending. Blank is no limit.
 */
export type BudgetSettings = { monthly: OptionalMoney, per_task: OptionalMoney,
/**
 * The month's spending at which an alert comes, once.
 */
alert_at: OptionalMoney,
/**
 * A run estimated above this first offers a choice of modes.
 */
confirm_above: OptionalMoney, };

/**
 * A shared calendar.
 */
export type CaldavSettings = { url: string, username: string, };

/**
 * A tool's name with exact arguments.
 */
export type Call = { tool: string, arguments: JsonValue, };

/**
 * Runs a tool for an edit made on a page. It passes the gate like any other call.
 */
export type CallTool = { call: Call, };

/**
 * Cancels a download and keeps its part for later.
 */
export type CancelPull = Record<symbol, never>;

/**
 * A thing, for a page to show.
 */
export type Card = { "kind": "event", event: Occurrence, } | { "kind": "reminder", reminder: Reminder, } | { "kind": "list", list: List, } | { "kind": "note", note: NoteEntry, };

/**
 * One criterion, as one attempt met it.
 */
export type Check = { attempt: number, criterion: string, verdict: Verdict,
/**
 * What was wrong.
 */
detail: string | null,
/**
 * The step whose result was wrong, where that is another one.
 */
step: StepId | null, };

/**
 * Answers a run's [`Run::offers`], and carries it on in that mode.
 */
export type ChooseMode = { run: RunId, mode: Mode, };

/**
 * Takes what a message left open off the brief.
 */
export type CloseMatter = { message: MessageId, };

/**
 * Ends the private chats that were started in this process, but for one that stays open.
 */
export type ClosePrivateChats = { except: ConversationId | null, };

/**
 * The optional cloud model. It is set up once it has a `model`.
 */
export type CloudSettings = { provider: Provider,
/**
 * The base address, ending in `/v1`. Blank means the provider's own.
 */
url: string, model: string,
/**
 * Lets the user's name and city, memories, the calendar, mail and files reach the cloud model.
 */
allow_private: boolean,
/**
 * The servers on this computer that run their models here too, and so are no cloud.
 */
local_servers: Array<string>,
/**
 * Sends simple talk to the cloud in balanced mode too.
 */
conversation: boolean,
/**
 * Dollars per million tokens, over the price list.
 */
input_price: OptionalMoney, output_price: OptionalMoney, };

/**
 * Something that the work must keep to.
 */
export type Condition = { kind: ConditionKind,
/**
 * The user's own words.
 */
words: string,
/**
 * What is to be in each part, in one or in none, such as "Nap", or else what the work must allow for.
 */
thing: string,
/**
 * What may break it or may show that it is kept, which the supervisor looks for.
 */
suspects: Array<string>, };

/**
 * How a condition is kept, and so how it is checked.
 */
export type ConditionKind = "never" | "each" | "include" | "extra" | "limit" | "budget" | "keep";

/**
 * What a call made on a page did.
 */
export type Confirmation = {
/**
 * The tool's own words, in Markdown.
 */
text: string, action: ActionId, can_undo: boolean,
/**
 * What it made or changed.
 */
things: Array<ThingId>, };

/**
 * Something that Ember can be connected to.
 */
export type Connection = { "type": "web" } | { "type": "mail" } | { "type": "caldav" } | { "type": "folder", path: string, } | { "type": "mcp", server: string, };

/**
 * Learns from all unread messages now. The reply is the number of facts that hold afterwards.
 */
export type Consolidate = Record<symbol, never>;

/**
 * A step's limits. What is absent comes from the quality mode and the settings.
 */
export type Constraints = { maxIterations: number | null,
/**
 * Time spent waiting for the model or for approval does not count.
 */
timeoutSeconds: number | null, preferLocal: boolean | null, toolsAllowed: Array<string>, };

/**
 * A conversation, without its messages.
 */
export type Conversation = { id: ConversationId, title: string, pinned: boolean,
/**
 * It leaves no memories.
 */
private: boolean,
/**
 * It will be deleted, and is in no backup or export. So is every private chat but those of earlier releases.
 */
temporary: boolean, updated: string, };

/**
 * A conversation that a search found.
 */
export type ConversationHit = { conversation: Conversation,
/**
 * Absent when only the title matched.
 */
message: MessageId | null, snippet: string, };

/**
 * Names a conversation.
 */
export type ConversationId = string;

/**
 * How 03/04 is read.
 */
export type DateOrder = "auto" | "day_first" | "month_first";

/**
 * A day's cloud spending.
 */
export type DaySpending = { date: string, usd: Money, };

/**
 * Says whether that server runs its models on this computer. A yes takes a native dialog.
 */
export type DeclareOwnServer = { is_local: boolean, };

/**
 * Deletes a conversation for good, with what was learned from it.
 */
export type DeleteConversation = { conversation: ConversationId, };

/**
 * Throws a draft away.
 */
export type DeleteDraft = { draft: string, };

/**
 * How a dictation is going.
 */
export type Dictating = { "type": "listening", level: number, } | { "type": "working", text: string, };

/**
 * Notes for good that the user has been told of the recommended model.
 */
export type DismissBetterModel = Record<symbol, never>;

/**
 * A mail that was not sent. Calling `mail.send` with these fields as its arguments sends it, and removes the draft.
 */
export type Draft = { draft: string, to: Array<string>, subject: string, body: string, };

/**
 * A part of a first draft.
 */
export type Drafted = { heading: string, text: string, };

/**
 * Rewords a fact.
 */
export type EditFact = { fact: FactId, text: string, };

/**
 * Takes back a user's message and its reply, undoes what that turn did where it can, and sends `text` in its
 * place. Later turns stay. The same text is a retry.
 */
export type EditMessage = { message: MessageId, text: string, mode: Mode | null, };

/**
 * Stores the user's text as the latest version, and names that. Going back to a version is an edit with its text.
 */
export type EditResult = { result: ResultId, text: string,
/**
 * The version that this sitting has saved so far. While it is still the latest, the text takes its place.
 */
replaces: VersionId | null, };

/**
 * What a call does to the world. The effect alone decides whether it needs approval.
 */
export type Effect = "read" | "internal_write" | "external_write" | "irreversible";

/**
 * Erases all data, after a native dialog. Downloaded models stay.
 */
export type EraseEverything = Record<symbol, never>;

/**
 * The kind of an [`Error`].
 */
export type ErrorCode = "bad_input" | "too_long" | "not_found" | "refused" | "unavailable" | "conflict" | "stopped" | "damaged" | "failed";

/**
 * Something that happened. Everything about a run carries the run's id.
 */
export type Event = { "type": "run", run: Run, } | { "type": "step", run: RunId, step: Step, seconds_left: number | null, } | { "type": "step_text", run: RunId, step: StepId, text: string, } | { "type": "step_restart", run: RunId, step: StepId, } | { "type": "reply_text", run: RunId, text: string, } | { "type": "reply_restart", run: RunId, } | { "type": "progress", run: RunId, text: string, } | { "type": "message", message: Message, } | { "type": "model", state: ModelState, } | { "type": "import", done: number, total: number, } | { "type": "changed", topic: Topic, } | { "type": "notice", text: string, };

/**
 * An occurrence with what only its form shows.
 */
export type EventDetails = { occurrence: Occurrence, notes: string | null,
/**
 * How long before the start its first alert comes.
 */
alert_minutes: number | null,
/**
 * How it repeats, in words.
 */
repeats: string | null,
/**
 * The name of the subscription that it comes from.
 */
calendar: string | null, };

/**
 * Names a calendar event, with all its occurrences.
 */
export type EventId = string;

/**
 * The calendar as `.ics` text.
 */
export type ExportCalendar = Record<symbol, never>;

/**
 * Writes one conversation as Markdown.
 */
export type ExportConversation = { conversation: ConversationId, path: string, };

/**
 * Writes everything but secrets to one archive. The reply says what lost one, and which notes keep one.
 */
export type ExportData = { path: string, };

/**
 * Writes a version, or the latest, as DOCX or Markdown, by the file's ending. The reply says what was left out.
 */
export type ExportResult = { result: ResultId, version: number | null, path: string, };

/**
 * A lasting fact about the user.
 */
export type Fact = { id: FactId, text: string, pinned: boolean, learned: string,
/**
 * The day that it is about. For a birthday, that is the next one.
 */
day?: string,
/**
 * The message that it came from.
 */
source: Hit | null, };

/**
 * Names a fact about the user.
 */
export type FactId = string;

/**
 * A failure: a code for programs, and plain sentences that name the cause and the way out.
 */
export type Failure = { code: ErrorCode, message: string, };

/**
 * The same for the files in the granted folders.
 */
export type FindDocuments = { text: string, };

/**
 * Looks for an Ollama and an LM Studio at their usual ports on this computer.
 */
export type FindModelServers = Record<symbol, never>;

/**
 * A few events, reminders, lists and notes that have all the words of a text. Each word may be half typed.
 */
export type FindThings = { text: string, };

/**
 * Forgets a fact for good.
 */
export type ForgetFact = { fact: FactId, };

/**
 * The form of a team's plan, and of the reply that comes of it.
 */
export type Form = "parts" | "comparison" | "document" | "reading" | "inbox" | "actions";

/**
 * A model's server that answered on this computer.
 */
export type FoundServer = { name: string,
/**
 * Its scheme, host and port.
 */
address: string, models: Array<string>, };

/**
 * The recommended model, if it is better than the one in use and the user hasn't been told of it.
 */
export type GetBetterModel = Record<symbol, never>;

/**
 * What is worth knowing today. `outside` adds the weather and unread mail, where those are set up.
 */
export type GetBrief = { outside: boolean, };

/**
 * The last `limit` messages before `before` (or before the end), oldest first, with their runs.
 */
export type GetConversation = { conversation: ConversationId, before: MessageId | null, limit: number, };

/**
 * All about the occurrence that has this start.
 */
export type GetEvent = { id: EventId, start: Moment, };

/**
 * How much of the granted folders can be searched. It changes with [`crate::Topic::Index`].
 */
export type GetIndexProgress = Record<symbol, never>;

/**
 * What doesn't change while Ember runs.
 */
export type GetInstallation = Record<symbol, never>;

/**
 * What each background agent holds.
 */
export type GetMind = Record<symbol, never>;

/**
 * The local model's state now.
 */
export type GetModelState = Record<symbol, never>;

/**
 * A note as it is now, unless it is gone.
 */
export type GetNote = { name: string, };

/**
 * The cloud's server, if it is on this computer.
 */
export type GetOwnServer = Record<symbol, never>;

/**
 * One result.
 */
export type GetResult = { result: ResultId, };

/**
 * One run as it stands.
 */
export type GetRun = { run: RunId, };

/**
 * All settings.
 */
export type GetSettings = Record<symbol, never>;

/**
 * This month's cloud spending.
 */
export type GetSpending = Record<symbol, never>;

/**
 * A memory that a plan hands to a step.
 */
export type GivenMemory = { type: string, content: string, };

/**
 * One agent passing work to another.
 */
export type Handoff = { from: AgentId, to: AgentId, reason: string, };

/**
 * Whether the sentence embedder, which routes every request, is downloaded.
 */
export type HasEmbedder = Record<symbol, never>;

/**
 * Whether the models that find passages by their meaning are downloaded.
 */
export type HasFinder = Record<symbol, never>;

/**
 * A message that was found.
 */
export type Hit = { message: MessageId, text: string, conversation: ConversationId, time: string, };

/**
 * Reads an `.ics` file into the calendar. The reply says what was added.
 */
export type ImportCalendar = { path: string, };

/**
 * Reads a transcript, an Ember archive, or a ChatGPT or Claude export. The reply says what was added.
 */
export type ImportData = { path: string, };

/**
 * The index of the granted folders. A file is read first, and its passages then get the vectors of their meaning.
 */
export type IndexProgress = { files: number,
/**
 * Of those, the ones that wait to be read, and the ones that couldn't be.
 */
unread: number, unreadable: number, passages: number,
/**
 * Of those, the ones that wait for their vectors.
 */
unembedded: number, };

/**
 * This copy of Ember, on this computer.
 */
export type Installation = { version: string,
/**
 * The system's, such as `en-GB`.
 */
locale: string, licences: Array<Licence>, };

/**
 * An item on a list.
 */
export type Item = { id: ItemId, text: string, done: boolean, };

/**
 * Names an item on a list.
 */
export type ItemId = string;

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * What a step's text is kept as.
 */
export type Kept = { "new": { title: string, } } | { "version_of": ResultId };

/**
 * A result with all its versions.
 */
export type KeptResult = { id: ResultId, conversation: ConversationId,
/**
 * The run that wrote it first.
 */
run: RunId, title: string,
/**
 * Oldest first, and never none.
 */
versions: Array<ResultVersion>, };

/**
 * Labels travel with a value along the graph's edges, through replies and into storage. They only ever grow.
 */
export type Labels = {
/**
 * It derives from memories, the calendar, mail or files.
 */
private: boolean,
/**
 * The pages, mail, files and MCP results that it derives from, each in words that a dialog can show.
 */
untrusted: Array<string>, };

/**
 * A language in which Ember understands errands.
 */
export type Language = "english" | "german" | "french" | "spanish" | "italian" | "portuguese";

/**
 * Has Ember speak first less often about a kind of thing.
 */
export type LessOfThis = { nudge: Nudge, };

/**
 * A trait of Ember's manner, against her usual one.
 */
export type Level = "low" | "medium" | "high";

/**
 * The terms of a model in the catalog.
 */
export type Licence = { model: string, licence: string,
/**
 * The model's own page.
 */
address: string, installed: boolean, };

/**
 * What a line of the brief tells of, in the brief's order.
 */
export type LineKind = "clash" | "overdue" | "event" | "reminder" | "dated" | "open" | "list" | "weather" | "mail";

/**
 * What a line of the brief comes from.
 */
export type Link = { "to": "thing", thing: ThingId, } | { "to": "fact", fact: FactId, } | { "to": "message", conversation: ConversationId, message: MessageId, } | { "to": "request", text: string, };

/**
 * A named list.
 */
export type List = { name: string, items: Array<Item>, };

/**
 * The audit log, newest first, below the entry numbered `before`.
 */
export type ListActivity = { before: number | null, limit: number, };

/**
 * The runs that wait for an answer in words or for a choice of mode, the oldest first.
 */
export type ListAsking = Record<symbol, never>;

/**
 * The things that a run made, changed or showed, as they are now.
 */
export type ListCards = { run: RunId, };

/**
 * Asks the provider for its models, which also tests the address and the key.
 */
export type ListCloudModels = Record<symbol, never>;

/**
 * Pinned conversations first, then the most recently used.
 */
export type ListConversations = { offset: number, limit: number, };

/**
 * The mails that were written and not sent.
 */
export type ListDrafts = Record<symbol, never>;

/**
 * The occurrences of events from one day up to, and without, another.
 */
export type ListEvents = { from: string, to: string, };

/**
 * The facts that hold today, filtered by `text` unless it is blank.
 */
export type ListFacts = { text: string, };

/**
 * The reminders that were finished last, the latest first.
 */
export type ListFinishedReminders = Record<symbol, never>;

/**
 * All lists with their items.
 */
export type ListLists = Record<symbol, never>;

/**
 * The tools of an MCP server.
 */
export type ListMcpTools = { server: string, };

/**
 * The catalog, with what is installed and what fits this machine.
 */
export type ListModels = Record<symbol, never>;

/**
 * The notes that have all the words of a text, the last changed first.
 */
export type ListNotes = { text: string, };

/**
 * The open reminders, the soonest first.
 */
export type ListReminders = Record<symbol, never>;

/**
 * The open reminders from one day up to, and without, another. One that repeats is there once on each of its days.
 */
export type ListRemindersOn = { from: string, to: string, };

/**
 * The results of one conversation or of all, the last changed first.
 */
export type ListResults = { conversation: ConversationId | null, };

/**
 * The newest runs first.
 */
export type ListRuns = { limit: number, };

/**
 * Which secrets are set. Their values never reach a shell.
 */
export type ListSecrets = Record<symbol, never>;

/**
 * The calendars that the user subscribes to. Their addresses never reach a shell.
 */
export type ListSubscriptions = Record<symbol, never>;

/**
 * Up to three messages that the user may want to send after a run.
 */
export type ListSuggestions = { run: RunId, };

/**
 * The actions that wait for approval, oldest first.
 */
export type ListWaiting = Record<symbol, never>;

/**
 * The model in Ember's own process.
 */
export type LocalSettings = { enabled: boolean,
/**
 * Keeps every step local unless its plan says otherwise, in any mode.
 */
prefer: boolean,
/**
 * Minutes without use before the model leaves memory. Zero keeps it loaded.
 */
unload_minutes: number, };

/**
 * The mail account.
 */
export type MailSettings = { address: string, smtp_url: string, imap_url: string, };

/**
 * An MCP server: a command to start, or an address.
 */
export type McpServer = { command: string, args: Array<string>, url: string,
/**
 * How long one call may take.
 */
timeout_seconds: number,
/**
 * What the user has declared a tool's effect to be. Any other tool counts as irreversible.
 */
effects: { [key in string]: Effect }, };

/**
 * A tool of an MCP server.
 */
export type McpTool = { name: string, description: string,
/**
 * The effect that the gate uses.
 */
effect: Effect,
/**
 * The effect that the server claims.
 */
suggested: Effect | null, };

/**
 * A message, verbatim.
 */
export type Message = { id: MessageId, conversation: ConversationId, role: Role,
/**
 * The name that an imported transcript gave its writer.
 */
speaker: string | null, time: string, text: string,
/**
 * The run that it started or that wrote it.
 */
run: RunId | null, attachments: Array<string>, labels: Labels, };

/**
 * Names a message. An imported message keeps the id that its file gave it.
 */
export type MessageId = string;

/**
 * The four background agents.
 */
export type MindView = { memory: AgentView, attunement: AgentView, context: AgentView, emotion: AgentView, };

/**
 * How much quality to pay for, in time and money.
 */
export type Mode = "economy" | "balanced" | "performance";

/**
 * A model of the catalog.
 */
export type ModelEntry = { id: string, name: string,
/**
 * What it is good for, in a sentence.
 */
about: string, download_bytes: number,
/**
 * The memory that it needs to run.
 */
memory_bytes: number, installed: boolean, fits: boolean, recommended: boolean,
/**
 * It is the one that chat uses.
 */
selected: boolean, abilities: Abilities, };

/**
 * What the local chat model is doing.
 */
export type ModelPhase = { "type": "off" } | { "type": "missing" } | { "type": "downloading", done: number, total: number, seconds_left: number | null, } | { "type": "preparing", done: number, total: number, seconds_left: number | null, } | { "type": "asleep" } | { "type": "loading" } | { "type": "ready" } | { "type": "failed", message: string, };

/**
 * The local chat model and what it is doing.
 */
export type ModelState = { name: string, phase: ModelPhase, };

/**
 * An instant, or a plain date for an all-day event.
 */
export type Moment = string | string;

/**
 * US dollars, counted in millionths. In JSON and TOML it is a number of dollars.
 */
export type Money = number;

/**
 * A note in a list.
 */
export type NoteEntry = { name: string,
/**
 * Its start, or the line that a search found.
 */
excerpt: string, changed: string, };

/**
 * A note's Markdown.
 */
export type NoteText = { text: string,
/**
 * It differs after any change to the file.
 */
version: string, };

/**
 * A desktop notification. Its texts are plain: the shell escapes them where the desktop reads markup.
 */
export type Notification = { title: string, body: string, about: About, };

/**
 * A reason for Ember to speak first.
 */
export type Nudge = "clash" | "dated" | "early_start";

/**
 * One occurrence of an event.
 */
export type Occurrence = { id: EventId, title: string, start: Moment, end: Moment, location: string | null, repeats: boolean,
/**
 * It is on the shared calendar.
 */
shared: boolean,
/**
 * It comes from a subscription, and can't be changed here.
 */
subscribed: boolean, };

/**
 * What a run would cost in one mode.
 */
export type Offer = { mode: Mode, cost_usd: Money, seconds: number, };

/**
 * An amount that may be left blank. For a cap, blank means no limit.
 */
export type OptionalMoney = Money | null;

/**
 * A model's server on this computer. It may pass requests on, so it counts as cloud unless it is declared local.
 */
export type OwnServer = {
/**
 * Its scheme, host and port.
 */
address: string, is_local: boolean,
/**
 * The user has said which it is.
 */
is_answered: boolean, };

/**
 * Reads a typed day and time, such as "tomorrow at 5". Absent where Ember would ask.
 */
export type ParseTime = { text: string,
/**
 * The time that it is typed over. What isn't typed stays as it is there.
 */
over: Moment | null, };

/**
 * Pins or unpins a conversation.
 */
export type PinConversation = { conversation: ConversationId, pinned: boolean, };

/**
 * A pinned fact never fades.
 */
export type PinFact = { fact: FactId, pinned: boolean, };

/**
 * Where a model call ran.
 */
export type Placement = "local" | "cloud";

/**
 * What some words would add. It changes nothing, and is absent where they were not read.
 */
export type PreviewAdding = { text: string,
/**
 * The user may not be done, so no cloud model is to see the words yet.
 */
is_typing: boolean, };

/**
 * About the user.
 */
export type ProfileSettings = { name: string, city: string, units: Units, date_order: DateOrder,
/**
 * Standing instructions for every reply.
 */
instructions: string, };

/**
 * One line of a proposal.
 */
export type ProposedChange = {
/**
 * In Markdown, without its number.
 */
text: string,
/**
 * The indexes of its tasks in [`Question::proposed`].
 */
tasks: Array<number>, };

/**
 * The protocol of a cloud model.
 */
export type Provider = "anthropic" | "openai";

/**
 * Downloads and prepares a model, resuming where it can. Progress comes as [`crate::Event::Model`].
 * The reply is the id of the model that is now ready, which differs after a fallback.
 */
export type PullModel = { id: string, };

/**
 * What Ember must hear before she acts.
 */
export type Question = {
/**
 * The name of the missing piece, such as "when".
 */
slot: string,
/**
 * The question, as Ember asks it.
 */
text: string,
/**
 * The errand that lacks it, as it was read.
 */
errand: JsonValue | null,
/**
 * The things that it lists to choose from.
 */
choices: Array<ThingId>,
/**
 * Some likely answers, in the user's language.
 */
answers: Array<string>,
/**
 * What a "yes" sets going.
 */
proposed: Array<Task>,
/**
 * The numbered lines of a proposal of several changes, of which the user may pick some.
 */
changes: Array<ProposedChange>, };

/**
 * The point on which the best item is found.
 */
export type Ranking = { point: string, isLowestBest: boolean, };

/**
 * What a memory search found, best first.
 */
export type Recalled = { hits: Array<Hit>, facts: Array<Fact>, };

/**
 * Fetches a subscribed calendar now. The reply says what it holds.
 */
export type RefreshSubscription = { id: SubscriptionId, };

/**
 * How an item's value must stand to a bound.
 */
export type Relation = "below" | "atMost" | "atLeast" | "above" | "holds";

/**
 * A reminder, a timer or a scheduled request.
 */
export type Reminder = { id: ReminderId, text: string, due: string,
/**
 * How it repeats, in words.
 */
repeats: string | null, kind: ReminderKind, done: boolean,
/**
 * When one that repeats has lately rung, if that is still unanswered. `due` is its next time.
 */
missed: string | null, };

/**
 * Names a reminder.
 */
export type ReminderId = string;

/**
 * What happens when a reminder falls due.
 */
export type ReminderKind = "reminder" | "timer" | "request";

/**
 * Removes an MCP server.
 */
export type RemoveMcpServer = { server: string, };

/**
 * Deletes a model's files.
 */
export type RemoveModel = { id: string, };

/**
 * Gives a conversation a title that Ember will not replace.
 */
export type RenameConversation = { conversation: ConversationId, title: string, };

/**
 * What a step reports beside its text.
 */
export type Report = {
/**
 * The agent that did the work.
 */
agent: AgentId | null, labels: Labels, sources: Array<Source>, caveats: Array<string>,
/**
 * The checks of every attempt.
 */
checks: Array<Check>,
/**
 * From 0 to 1, derived from the checks. Absent when nothing was checked.
 */
confidence: number | null, handoffs: Array<Handoff>,
/**
 * Ids alone, so that forgetting a fact leaves no copy here.
 */
memories: Array<FactId>, placements: Array<Placement>,
/**
 * What a tool asked the user. The next message answers it.
 */
question: Question | null,
/**
 * What the step says that its text is. It is stored so when the run ends.
 */
kept: Kept | null,
/**
 * The end of its text, where that is about the rest and no part of it, as a list of corrections is.
 */
remark: string | null, };

/**
 * Returns a background agent to its first state. Facts are kept.
 */
export type ResetAgent = { agent: BackgroundAgent, };

/**
 * Names a result, with all its versions.
 */
export type ResultId = string;

/**
 * A result's text at one time.
 */
export type ResultVersion = { id: VersionId,
/**
 * Its place among the versions, from 1.
 */
number: number, author: Role,
/**
 * The reply that holds it, or whose text it is an edit of. Absent once that reply has been replaced.
 */
message: MessageId | null, time: string, text: string, labels: Labels, };

/**
 * Carries on an interrupted or waiting run, raising its dialogs again.
 */
export type ResumeRun = { run: RunId, };

/**
 * Does a step again, and the steps that read it. An action is never repeated.
 */
export type RetryStep = { run: RunId, step: StepId, };

/**
 * Who wrote a message.
 */
export type Role = "user" | "assistant";

/**
 * A turn or a plan, with everything that came of it.
 */
export type Run = { id: RunId, status: RunStatus, strategy: Strategy, reply: string, steps: Array<Step>, actions: Array<Action>, sources: Array<Source>, caveats: Array<string>, cost_usd: Money, conversation: ConversationId | null, request: string,
/**
 * It carries out a proposal. Its calls share one approval, and one undo.
 */
accepts_proposal: boolean, mode: Mode, started: string, finished: string | null,
/**
 * Why it failed.
 */
error: string | null,
/**
 * The facts that its prompts held.
 */
memories: Array<UsedMemory>,
/**
 * Where its model calls ran. Empty when code alone answered.
 */
placements: Array<Placement>,
/**
 * The modes to choose from, while it waits for that choice.
 */
offers: Array<Offer>, shape: Shape,
/**
 * The share of wall time in which no worker ran, from 0 to 1.
 */
coordination_share: number, seconds_left: number | null, };

/**
 * Names a run.
 */
export type RunId = string;

/**
 * Where a run stands.
 */
export type RunStatus = "running" | "waiting" | "completed" | "failed" | "stopped";

/**
 * Writes the calendar to an `.ics` file.
 */
export type SaveCalendar = { path: string, };

/**
 * Saves what was typed, through `notes.add` or `notes.edit`. A note that is no longer as it was `seen` stays as it
 * is, and the text goes into a new one.
 */
export type SaveNote = { name: string, text: string,
/**
 * The version that the text was made from. A new note has none.
 */
seen: string | null,
/**
 * The action of the last save. This one joins it, so that one undo takes both back.
 */
sitting: ActionId | null, };

/**
 * Saves a version, or the latest, as a note. It passes the gate with the labels of the text.
 */
export type SaveResultAsNote = { result: ResultId, version: number | null, };

/**
 * Where a text was saved.
 */
export type SavedNote = { name: string, version: string, sitting: ActionId, };

/**
 * Finds words in the titles and messages of all conversations.
 */
export type SearchConversations = { text: string, limit: number, };

/**
 * Searches messages and facts by words and by meaning.
 */
export type SearchMemory = { text: string, limit: number, };

/**
 * A secret that lives in the system keychain.
 */
export type Secret = "api_key" | "mail_password" | "caldav_password" | "brave_key";

/**
 * Stores a message and starts the run that answers it. The reply arrives as events.
 */
export type SendMessage = {
/**
 * An id that is absent or unknown starts a new conversation.
 */
conversation: ConversationId | null, text: string, attachments: Array<string>,
/**
 * Over the setting, for this turn.
 */
mode: Mode | null,
/**
 * For a new conversation: it leaves no memories, and is temporary. One whose id is given lasts for an hour
 * after its last message, and any other until it is closed.
 */
private: boolean, };

/**
 * Sends a request about a text from the clipboard, which is untrusted, as the start of a new conversation.
 */
export type SendWithClipboard = { request: string, clipboard: string, };

/**
 * A stored message and the run that has started on it.
 */
export type Sent = { conversation: Conversation, message: Message, run: Run, };

/**
 * The server for other programs, and what they may reach.
 */
export type ServeSettings = {
/**
 * Whether the window runs it. `ember serve` does in any case.
 */
enabled: boolean, port: number,
/**
 * The bare models, which see nothing of the user's.
 */
models: boolean,
/**
 * The whole assistant, with all that she knows.
 */
assistant: boolean, reminders: boolean, calendar: boolean, lists: boolean, notes: boolean, memory: boolean, documents: boolean, };

/**
 * Declares an MCP tool's effect. Lowering it takes a native dialog.
 */
export type SetMcpEffect = { server: string, tool: string, effect: Effect, };

/**
 * Puts a secret in the system keychain. Blank removes it.
 */
export type SetSecret = { secret: Secret, value: string, };

/**
 * Changes one setting, given as it would be typed (JSON for a list or a table).
 * Widening a permission takes a native dialog.
 */
export type SetSetting = { key: string, value: string, };

/**
 * Changes several settings or none, with one dialog for all that they widen.
 */
export type SetSettings = { changes: Array<[string, string]>, };

/**
 * Everything that the user can set.
 */
export type Settings = { mode: Mode,
/**
 * A catalog id or a GGUF path. Blank means the one that fits this machine.
 */
model: string,
/**
 * Refuses every connection that isn't to loopback, but for a model download.
 */
local_only: boolean,
/**
 * The folders that Ember may read, search and write in.
 */
folders: Array<string>, profile: ProfileSettings, voice: VoiceSettings, speech: SpeechSettings, local: LocalSettings, agents: AgentSettings, background: BackgroundSettings, cloud: CloudSettings, budget: BudgetSettings, web: WebSettings, mail: MailSettings, caldav: CaldavSettings,
/**
 * MCP servers by name.
 */
mcp: { [key in string]: McpServer }, serve: ServeSettings, app: AppSettings, };

/**
 * The shape of a plan's graph.
 */
export type Shape = {
/**
 * Steps by depth. They are for display: a step starts as soon as its own inputs are done.
 */
waves: Array<Array<StepId>>,
/**
 * The longest chain, weighted by estimated time.
 */
critical_path: Array<StepId>, mean_width: number, };

/**
 * Gives up on a step. The steps after it go on without its result.
 */
export type SkipStep = { run: RunId, step: StepId, };

/**
 * Where a reply's information came from.
 */
export type Source = {
/**
 * The name of the file, page or mail.
 */
title: string,
/**
 * Its address or path.
 */
location: string,
/**
 * The page or section, such as "page 40".
 */
place: string | null,
/**
 * The passage that was used.
 */
excerpt: string, };

/**
 * The model that turns speech into text.
 */
export type SpeechModel = "whisper-small" | "whisper-base";

/**
 * Speaking and listening.
 */
export type SpeechSettings = { model: SpeechModel,
/**
 * The language that is dictated, by a code such as `de`. Blank means that the sound tells.
 */
language: string,
/**
 * Sends what was dictated at once, where it would wait in the field.
 */
send: boolean,
/**
 * Reads each reply aloud as it is written.
 */
read_aloud: boolean, };

/**
 * A month's cloud spending.
 */
export type Spending = { month_usd: Money, limit_usd: Money | null,
/**
 * Every day of the month so far.
 */
days: Array<DaySpending>, };

/**
 * A step of a run.
 */
export type Step = { id: StepId, status: StepStatus, result: string | null, attempts: number, started: string | null, finished: string | null, spec: WorkSpec,
/**
 * Why it failed.
 */
error: string | null, report: Report, };

/**
 * Names a step within its run.
 */
export type StepId = string;

/**
 * Where a step stands.
 */
export type StepStatus = "pending" | "assigned" | "inProgress" | "waiting" | "completed" | "failed" | "denied" | "skipped" | "stopped";

/**
 * Stops a run and keeps what it has written.
 */
export type StopRun = { run: RunId, };

/**
 * How a request is handled.
 */
export type Strategy = "direct" | "single" | "parallel" | "hybrid";

/**
 * Subscribes to an `.ics` address, after a native dialog. The reply says what it holds.
 */
export type Subscribe = { address: string, };

/**
 * A calendar that is kept elsewhere, and only read here.
 */
export type Subscription = { id: SubscriptionId,
/**
 * What the calendar calls itself, which is someone else's text.
 */
name: string, host: string,
/**
 * When it was last fetched whole.
 */
fetched: string,
/**
 * Why the last try failed.
 */
problem: string | null, };

/**
 * Names a calendar that the user subscribes to.
 */
export type SubscriptionId = string;

/**
 * The routine that performs a step.
 */
export type Task = { "kind": "write" } | { "kind": "reply" } | { "kind": "draft" } | { "kind": "revise" } | { "kind": "derive" } | { "kind": "understand" } | { "kind": "chat" } | { "kind": "undo", action: ActionId, } | { "kind": "say", text: string, } | { "kind": "ask", question: Question, } | { "kind": "recall", about: string | null, language: Language, } | { "kind": "act", tool: string, } | { "kind": "call", call: Call,
/**
 * The labels of what went into the arguments. Without any, they are those of the step's inputs.
 */
labels: Labels | null, blank: Blank | null, language: Language, } | { "kind": "plan", form: Form, } | { "kind": "part", topic: string, } | { "kind": "item", name: string, points: Array<string>,
/**
 * The attached file that is about this item alone.
 */
file: string | null, } | { "kind": "shortlist" } | { "kind": "outline" } | { "kind": "firstDraft", number: number, } | { "kind": "choose" } | { "kind": "section", heading: string, } | { "kind": "check" } | { "kind": "read", file: string, start: number, end: number, } | { "kind": "merge", file: string, } | { "kind": "thread", index: number, } | { "kind": "review" } | { "kind": "answer", form: Form, };

/**
 * Tries a connection as it is set up. The reply says what was found.
 */
export type TestConnection = { connection: Connection, };

/**
 * Where a text comes from that the user didn't dictate.
 */
export type Text = { "written": string } | { "answer": { sender: string, mail: string, } } | "result";

/**
 * The window's colours.
 */
export type Theme = "auto" | "light" | "dark";

/**
 * Names one of the user's things.
 */
export type ThingId = { "kind": "event", id: EventId, start: Moment, } | { "kind": "reminder", id: ReminderId, } | { "kind": "item", id: ItemId, } | { "kind": "list", name: string, } | { "kind": "note", name: string, };

/**
 * A bound on one point of a comparison.
 */
export type Threshold = { point: string, relation: Relation,
/**
 * Such as "7 years". It is empty for [`Relation::Holds`].
 */
bound: string, };

/**
 * What an [`Event::Changed`] is about.
 */
export type Topic = "conversations" | "today" | "memory" | "ahead" | "activity" | "settings" | "models" | "index";

/**
 * A page of a conversation.
 */
export type Transcript = { conversation: Conversation, messages: Array<Message>,
/**
 * The runs that those messages name. One that has not ended has no reply message yet.
 */
runs: Array<Run>, has_earlier: boolean, };

/**
 * What a typed time comes to.
 */
export type TypedTime = {
/**
 * A date only where a day was typed over a date.
 */
start: Moment,
/**
 * Where an end or a length was typed too.
 */
end: Moment | null,
/**
 * The `zone` for a reminder at that time, as `reminders.add` and `reminders.move` take it.
 */
zone: string | null, };

/**
 * Takes back an action. With none, it is the last change, and the rest of its proposal if it came of one.
 * The reply says what was undone.
 */
export type Undo = { action: ActionId | null, };

/**
 * Takes back all that a run changed. What can't be undone stays, and the failure names it.
 */
export type UndoRun = { run: RunId, };

/**
 * The units that the user thinks in.
 */
export type Units = "auto" | "metric" | "imperial";

/**
 * Ends a subscription, and removes its events and its address.
 */
export type Unsubscribe = { id: SubscriptionId, };

/**
 * A fact that shaped a reply.
 */
export type UsedMemory = { id: FactId, text: string, };

/**
 * What a check found.
 */
export type Verdict = "passed" | "failed" | "unchecked";

/**
 * Recomputes the audit log's hash chain. The reply is the number of entries.
 */
export type VerifyAudit = Record<symbol, never>;

/**
 * Names one version of a result.
 */
export type VersionId = string;

/**
 * Ember's manner.
 */
export type VoiceSettings = { warmth: Level, formality: Level, directness: Level, humour: Level, length: Level, };

/**
 * Web look-ups.
 */
export type WebSettings = { enabled: boolean,
/**
 * The user's SearXNG. Blank means Brave where there is a key, and Wikipedia otherwise.
 */
search_url: string,
/**
 * Another Wikipedia or MediaWiki. Blank means the English one.
 */
wikipedia_url: string,
/**
 * A mail or web address that Wikipedia is told, for which it allows more requests.
 */
contact: string,
/**
 * A proxy for Brave Search, which is sent the key. Blank means Brave itself.
 */
brave_url: string,
/**
 * The user's own Open-Meteo servers. Blank means the public ones.
 */
forecast_url: string, geocoding_url: string, };

/**
 * All that a step may see besides its description.
 */
export type WorkContext = { inputWorkIds: Array<StepId>, relevantMemories: Array<GivenMemory>, userPreferences: { [key in string]: JsonValue }, domainKnowledge: string | null,
/**
 * What the team that the step is in is to deliver.
 */
brief: Brief | null, };

/**
 * The broad kind of a step.
 */
export type WorkKind = "research" | "toolExecution" | "synthesis" | "validation";

/**
 * One step of a plan. Only `id` and `description` are required in a file.
 */
export type WorkSpec = { id: StepId, type: WorkKind, description: string, successCriteria: Array<string>, context: WorkContext, constraints: Constraints, status: StepStatus,
/**
 * Plain words for the work card, such as "Looking into hotels".
 */
title: string | null,
/**
 * The agent to do it. Without one, the coordinator picks by capability.
 */
agent: AgentId | null, task: Task, };
