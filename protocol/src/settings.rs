//! The settings, as `settings.toml` holds them. A key is a path of field names, such as `budget.monthly`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Effect, Money, OptionalMoney};

commands! {
    /// All settings.
    GetSettings {} -> Settings;
    /// Changes one setting, given as it would be typed (JSON for a list or a table).
    /// Widening a permission takes a native dialog.
    SetSetting { key: String, value: String } -> Settings;
    /// Changes several settings or none, with one dialog for all that they widen.
    SetSettings { changes: Vec<(String, String)> } -> Settings;
    /// What doesn't change while Ember runs.
    GetInstallation {} -> Installation;
    /// Puts a secret in the system keychain. Blank removes it.
    SetSecret { secret: Secret, value: String } -> ();
    /// Which secrets are set. Their values never reach a shell.
    ListSecrets {} -> Vec<Secret>;
}

/// This copy of Ember, on this computer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Installation {
    pub version: String,
    /// The system's, such as `en-GB`.
    pub locale: String,
    pub licences: Vec<Licence>,
}

/// The terms of a model in the catalog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Licence {
    pub model: String,
    pub licence: String,
    /// The model's own page.
    pub address: String,
    pub installed: bool,
}

/// A secret that lives in the system keychain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Secret {
    ApiKey,
    MailPassword,
    CaldavPassword,
    BraveKey,
}

impl Secret {
    /// Every secret.
    pub const ALL: [Self; 4] = [Self::ApiKey, Self::MailPassword, Self::CaldavPassword, Self::BraveKey];
}

/// How much quality to pay for, in time and money.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Economy,
    #[default]
    Balanced,
    Performance,
}

/// Declares a table of settings with each field's default beside it.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $type:ty $(= $default:expr)?,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name { $($(#[$about])* pub $field: $type),* }

        #[allow(clippy::derivable_impls, reason = "true of only some of the tables")]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: tables!(@default $($default)?)),* }
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

tables! {
    /// Everything that the user can set.
    Settings {
        mode: Mode,
        /// A catalog id or a GGUF path. Blank means the one that fits this machine.
        model: String,
        /// Refuses every connection that isn't to loopback, but for a model download.
        local_only: bool,
        /// The folders that Ember may read, search and write in.
        folders: Vec<PathBuf>,
        profile: ProfileSettings,
        voice: VoiceSettings,
        speech: SpeechSettings,
        local: LocalSettings,
        agents: AgentSettings,
        background: BackgroundSettings,
        cloud: CloudSettings,
        budget: BudgetSettings,
        web: WebSettings,
        mail: MailSettings,
        caldav: CaldavSettings,
        /// MCP servers by name.
        mcp: BTreeMap<String, McpServer>,
        serve: ServeSettings,
        app: AppSettings,
    }

    /// About the user.
    ProfileSettings {
        name: String,
        city: String,
        units: Units,
        date_order: DateOrder,
        /// Standing instructions for every reply.
        instructions: String,
    }

    /// Ember's manner.
    VoiceSettings {
        warmth: Level,
        formality: Level,
        directness: Level,
        humour: Level,
        length: Level,
    }

    /// Speaking and listening.
    SpeechSettings {
        model: SpeechModel,
        /// The language that is dictated, by a code such as `de`. Blank means that the sound tells.
        language: String,
        /// Sends what was dictated at once, where it would wait in the field.
        send: bool,
        /// Reads each reply aloud as it is written.
        read_aloud: bool,
    }

    /// The model in Ember's own process.
    LocalSettings {
        enabled: bool = true,
        /// Keeps every step local unless its plan says otherwise, in any mode.
        prefer: bool,
        /// Minutes without use before the model leaves memory. Zero keeps it loaded.
        unload_minutes: u32 = 30,
    }

    /// Task agents.
    AgentSettings {
        /// Off is the simple mode: Ember does everything directly.
        enabled: bool = true,
        max_parallel: u32 = 4,
    }

    /// Background agents: a master switch, and one each.
    BackgroundSettings {
        enabled: bool = true,
        memory: bool = true,
        attunement: bool = true,
        context: bool = true,
        emotion: bool = true,
        /// Lets Ember notify the user of what can't wait for the brief.
        speak_first: bool = true,
    }

    /// The optional cloud model. It is set up once it has a `model`.
    CloudSettings {
        provider: Provider,
        /// The base address, ending in `/v1`. Blank means the provider's own.
        url: String,
        model: String,
        /// Lets the user's name and city, memories, the calendar, mail and files reach the cloud model.
        allow_private: bool,
        /// The servers on this computer that run their models here too, and so are no cloud.
        local_servers: Vec<String>,
        /// Sends simple talk to the cloud in balanced mode too.
        conversation: bool,
        /// Dollars per million tokens, over the price list.
        input_price: OptionalMoney,
        output_price: OptionalMoney,
    }

    /// Limits on cloud spending. Blank is no limit.
    BudgetSettings {
        monthly: OptionalMoney = OptionalMoney(Some(Money::from_micros(10_000_000))),
        per_task: OptionalMoney,
        /// The month's spending at which an alert comes, once.
        alert_at: OptionalMoney,
        /// A run estimated above this first offers a choice of modes.
        confirm_above: OptionalMoney = OptionalMoney(Some(Money::from_micros(500_000))),
    }

    /// Web look-ups.
    WebSettings {
        enabled: bool,
        /// The user's SearXNG. Blank means Brave where there is a key, and Wikipedia otherwise.
        search_url: String,
        /// Another Wikipedia or MediaWiki. Blank means the English one.
        wikipedia_url: String,
        /// A mail or web address that Wikipedia is told, for which it allows more requests.
        contact: String,
        /// A proxy for Brave Search, which is sent the key. Blank means Brave itself.
        brave_url: String,
        /// The user's own Open-Meteo servers. Blank means the public ones.
        forecast_url: String,
        geocoding_url: String,
    }

    /// The mail account.
    MailSettings {
        address: String,
        smtp_url: String,
        imap_url: String,
    }

    /// A shared calendar.
    CaldavSettings {
        url: String,
        username: String,
    }

    /// An MCP server: a command to start, or an address.
    McpServer {
        command: String,
        args: Vec<String>,
        url: String,
        /// How long one call may take.
        timeout_seconds: u32 = 60,
        /// What the user has declared a tool's effect to be. Any other tool counts as irreversible.
        effects: BTreeMap<String, Effect>,
    }

    /// The server for other programs, and what they may reach.
    ServeSettings {
        /// Whether the window runs it. `ember serve` does in any case.
        enabled: bool,
        port: u16 = 4337,
        /// The bare models, which see nothing of the user's.
        models: bool = true,
        /// The whole assistant, with all that she knows.
        assistant: bool,
        reminders: bool,
        calendar: bool,
        lists: bool,
        notes: bool,
        memory: bool,
        documents: bool,
    }

    /// The window.
    AppSettings {
        /// The first-run screen has been passed.
        welcomed: bool,
        /// The servers on this computer of which the user has said whether they are local.
        asked_servers: Vec<String>,
        start_at_login: bool,
        /// The keys that open the bar from anywhere. Blank means none.
        shortcut: String = "CommandOrControl+Shift+Space".into(),
        theme: Theme,
        /// The size of everything in the window, in percent.
        zoom: u32 = 100,
    }
}

/// The model that turns speech into text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SpeechModel {
    #[default]
    WhisperSmall,
    WhisperBase,
}

impl SpeechModel {
    /// Its id in the catalog.
    pub fn id(self) -> &'static str {
        match self {
            Self::WhisperSmall => "whisper-small",
            Self::WhisperBase => "whisper-base",
        }
    }
}

/// The window's colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    /// As the system has it.
    #[default]
    Auto,
    Light,
    Dark,
}

/// A trait of Ember's manner, against her usual one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Low,
    #[default]
    Medium,
    High,
}

/// The units that the user thinks in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    /// As the system's locale has it.
    #[default]
    Auto,
    Metric,
    Imperial,
}

/// How 03/04 is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    /// As the system's locale has it.
    #[default]
    Auto,
    DayFirst,
    MonthFirst,
}

/// The protocol of a cloud model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    #[default]
    Anthropic,
    Openai,
}
