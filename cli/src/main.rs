//! The `ember` command. It turns arguments into the assistant's commands, and its events into text.

mod activity;
mod ask;
mod config;
mod connections;
mod data;
mod doctor;
mod memory;
mod models;
mod output;
mod results;
mod route;
mod runs;
mod serve;
mod terminal;
mod think;
mod today;
mod transcribe;
mod watch;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser, Subcommand};
use ember_assistant::{Assistant, Downloads, Options};
use ember_protocol::{Decision, ErrorCode, Result};

use output::{Exit, Format};

/// Ember, a local-first assistant.
#[derive(Parser)]
#[command(name = "ember", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Ask one thing
    Ask(ask::Ask),
    /// Have a conversation in the terminal
    Chat(ask::Chat),
    /// Show how requests are understood: reads lines of {"text", "now"?}, and changes nothing
    Route,
    /// Run a plan from a JSON file
    Run(runs::RunPlan),
    /// Show past, interrupted and waiting runs
    #[command(subcommand)]
    Runs(runs::Runs),
    /// Carry on an interrupted or waiting run
    Resume(runs::Resume),
    /// Approve a waiting action or proposal, and carry its run on
    Approve(runs::Settle),
    /// Deny a waiting action or proposal, and carry its run on
    Deny(runs::Settle),
    /// Take back the last action, or all that the last proposal did
    Undo(activity::Undo),
    /// Show what is worth knowing today
    Brief,
    /// Show reminders
    #[command(subcommand)]
    Reminders(today::Reminders),
    /// List, import and export calendar events
    #[command(subcommand)]
    Calendar(today::Calendar),
    /// Show the audit log
    Audit(activity::Audit),
    /// Search, list and forget what Ember remembers
    #[command(subcommand)]
    Memory(memory::Memory),
    /// Show what the four background agents hold
    Mind(memory::Mind),
    /// Bring in past conversations
    Import(data::Import),
    /// Write everything but secrets to one archive, or one conversation or result to a file
    Export(data::Export),
    /// Show Ember's written work, and its versions
    #[command(subcommand)]
    Results(results::Results),
    /// List, search and delete conversations
    #[command(subcommand)]
    Conversations(data::Conversations),
    /// Erase all data, after asking at the terminal
    Erase,
    /// Read and change settings
    #[command(subcommand)]
    Config(config::Config),
    /// List, download and delete models
    #[command(subcommand)]
    Models(models::Models),
    /// Measure the local model's speed
    Bench(models::Bench),
    /// Show this month's cloud spending
    Spend,
    /// Print the text that Ember gets from a document
    Read(connections::Read),
    /// Print what is said in a recording
    Transcribe(transcribe::Transcribe),
    /// Serve the models and Ember's tools to other programs on this computer
    Serve(serve::Serve),
    /// Show, send and delete unsent mail
    #[command(subcommand)]
    Drafts(connections::Drafts),
    /// Manage MCP servers
    #[command(subcommand)]
    Mcp(connections::Mcp),
    /// Try a connection as it is set up
    #[command(subcommand)]
    Test(connections::Test),
    /// Check the installation
    Doctor {
        /// If the database is damaged or missing, go back to the last backup
        #[arg(long)]
        restore: bool,
    },
    /// Learn from what was lately said. `ember ask` starts this as it leaves
    #[command(hide = true)]
    Think,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let format = if arguments.json { Format::Json } else { Format::Text };
    if let Command::Think = arguments.command {
        think::detach();
    }
    let runtime = match tokio::runtime::Runtime::new() {
        Ok(runtime) => runtime,
        Err(error) => {
            output::note(format!("Ember couldn't start: {error}."));
            return Exit::Failed.into();
        }
    };
    let exit = runtime.block_on(start(arguments.command, format)).unwrap_or_else(|error| {
        output::note(&error);
        if matches!(error.code, ErrorCode::BadInput | ErrorCode::NotFound) { Exit::BadInput } else { Exit::Failed }
    });
    // Blocking work that was abandoned, such as a cancelled model load, is not waited for.
    runtime.shutdown_background();
    exit.into()
}

async fn start(command: Command, format: Format) -> Result<Exit> {
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "ember", &mut script);
        output::line(String::from_utf8_lossy(&script));
        return Ok(Exit::Done);
    }
    if let Command::Think = command {
        return think::run().await;
    }
    let mut options = Options::from_environment(Arc::new(terminal::Terminal))?;
    options.downloads = Downloads::WhenNeeded;
    ember_assistant::start_logging(&options.home);
    if let Command::Doctor { restore: true } = command {
        doctor::restore(&options.home)?;
    }
    let ember = Assistant::open(options)?;
    let is_talk = matches!(command, Command::Ask(_) | Command::Chat(_));
    let exit = carry_out(&ember, command, format).await;
    ember.close().await;
    if is_talk {
        think::later(&ember);
    }
    exit
}

async fn carry_out(ember: &Assistant, command: Command, format: Format) -> Result<Exit> {
    match command {
        Command::Ask(ask) => ask.run(ember, format).await,
        Command::Chat(chat) => chat.run(ember, format).await,
        Command::Route => route::run(ember).await,
        Command::Run(plan) => plan.run(ember, format).await,
        Command::Runs(runs) => runs.run(ember, format).await,
        Command::Resume(resume) => resume.run(ember, format).await,
        Command::Approve(settle) => settle.run(ember, Decision::Approve, format).await,
        Command::Deny(settle) => settle.run(ember, Decision::Deny, format).await,
        Command::Undo(undo) => undo.run(ember, format).await,
        Command::Brief => today::brief(ember, format).await,
        Command::Reminders(reminders) => reminders.run(ember, format).await,
        Command::Calendar(calendar) => calendar.run(ember, format).await,
        Command::Audit(audit) => audit.run(ember, format).await,
        Command::Memory(memory) => memory.run(ember, format).await,
        Command::Mind(mind) => mind.run(ember, format).await,
        Command::Import(import) => import.run(ember, format).await,
        Command::Export(export) => export.run(ember, format).await,
        Command::Results(results) => results.run(ember, format).await,
        Command::Conversations(conversations) => conversations.run(ember, format).await,
        Command::Erase => data::erase(ember).await,
        Command::Config(config) => config.run(ember, format).await,
        Command::Models(models) => models.run(ember, format).await,
        Command::Bench(bench) => bench.run(ember, format).await,
        Command::Spend => models::spend(ember, format).await,
        Command::Read(read) => read.run(ember, format).await,
        Command::Transcribe(transcribe) => transcribe.run(ember, format).await,
        Command::Serve(serve) => serve.run(ember, format).await,
        Command::Drafts(drafts) => drafts.run(ember, format).await,
        Command::Mcp(mcp) => mcp.run(ember, format).await,
        Command::Test(test) => test.run(ember, format).await,
        Command::Doctor { .. } => doctor::run(ember, format).await,
        Command::Completions { .. } | Command::Think => Ok(Exit::Done),
    }
}
