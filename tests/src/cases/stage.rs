//! Plays a case, and says where it went otherwise.

use chrono::{TimeDelta, Timelike, Utc};
use chrono_tz::Tz;
use ember_assistant::Home;
use ember_protocol::{Decision, Run, RunStatus, Secret, SendMessage};

use super::things::{one_line, stored};
use super::{Case, Turn, all_fit, fits};
use crate::servers::{PASSWORD, Server};
use crate::{Ember, Rig, Script, TestClock};

/// The one mail in the inbox of a case that has mail.
const INBOX: &str = "From: Kim Park <kim@example.com>\nTo: me@example.com\nSubject: Parking\n\
    Date: Thu, 5 Mar 2026 09:00:00 +0000\nMessage-ID: <1@example.com>\n\nUse bay 14 for parking.\n";

/// What gets a case's messages.
#[derive(Debug, Clone, PartialEq)]
pub enum Player {
    /// Ember in this process, on a scripted model. It is Wednesday 11 March 2026 at 10:00 in Berlin.
    Scripted,
    /// The `ember` command with this chat model, or with none. It is today, in a zone where it is about 10:00.
    Command(Option<String>),
}

struct Stage {
    rig: Rig,
    script: Script,
    command: Option<Ember>,
    /// SMTP and IMAP.
    mail: Option<(Server, Server)>,
}

/// Plays a case up to its first turn that fails, and describes that.
pub async fn play(case: &Case, player: &Player) -> Result<(), String> {
    let stage = Stage::new(case, player);
    let mut result = Ok(());
    for turn in &case.turns {
        result = stage.take(turn).await;
        if result.is_err() {
            break;
        }
    }
    stage.rig.ember.close().await;
    result
}

impl Stage {
    fn new(case: &Case, player: &Player) -> Self {
        let script = Script::new(|_| "Some words.");
        let script = if case.set_up.contains(&"weak") { script.weak() } else { script };
        let mut stage = match player {
            Player::Scripted => {
                let clock = TestClock::at("2026-03-11T10:00:00+01:00", Tz::Europe__Berlin);
                let rig = Rig::with(&script, |options| options.clock = clock);
                rig.set("profile.date_order", "day_first");
                Self { rig, script, command: None, mail: None }
            }
            Player::Command(model) => Self::on_the_command(script, model.as_deref()),
        };
        let folder = stage.rig.grant_folder();
        for (name, text) in case.set_up.iter().filter_map(|line| line.strip_prefix("file ")?.split_once(": ")) {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), text.replace("\\n", "\n") + "\n").unwrap();
        }
        if case.needs_mail() {
            let (smtp, imap) = (Server::smtp(), Server::imap(&[INBOX.into()]));
            stage.rig.set("mail.address", "me@example.com");
            stage.rig.set("mail.smtp_url", &format!("smtp://127.0.0.1:{}", smtp.ports[0]));
            stage.rig.set("mail.imap_url", &format!("imap://127.0.0.1:{}", imap.ports[0]));
            stage.rig.ember.state().keychain.set(Secret::MailPassword, PASSWORD).unwrap();
            stage.mail = Some((smtp, imap));
        }
        stage
    }

    /// The rig shares the command's data folder, to set the scene and to see what is stored.
    fn on_the_command(script: Script, model: Option<&str>) -> Self {
        let now = Utc::now();
        let zone: Tz = format!("Etc/GMT{:+}", (i64::from(now.hour()) + 2) % 24 - 12).parse().unwrap();
        let mut command = Ember::default();
        command.environment.extend([
            ("TZ", zone.name().into()),
            ("EMBER_MAIL_PASSWORD", PASSWORD.into()),
            ("XDG_DATA_HOME", command.folder().join("data").display().to_string()),
        ]);
        command.environment.extend(model.map(|model| ("EMBER_MODEL", model.into())));
        let rig = Rig::with(&script, |options| {
            options.home = Home::at(command.home());
            options.clock = TestClock::at(&now.to_rfc3339(), zone);
        });
        rig.set("voice.length", "low");
        rig.set("local.enabled", &model.is_some().to_string());
        Self { rig, script, command: Some(command), mail: None }
    }

    async fn take(&self, turn: &Turn) -> Result<(), String> {
        self.script.reads(&turn.message, turn.reading.as_deref().unwrap_or("talk()"));
        turn.answers.iter().for_each(|(question, answer)| self.script.reads(question, &answer.replace(r"\n", "\n")));
        let before = self.things().await;
        let mut run = self.say(turn).await?;
        let has_waited = run.status == RunStatus::Waiting;
        if has_waited && turn.takes_a_dialog {
            run = self.approve(&run).await?;
        }
        if turn.reading.is_some() && turn.added.iter().any(|thing| thing.starts_with("fact ")) {
            self.learn().await;
        }
        let (after, reply) = (self.things().await, one_line(&run.reply));
        let (added, removed) = (lacking(&before, &after), lacking(&after, &before));

        let fault = if run.status == RunStatus::Failed {
            run.error.as_deref().unwrap_or_default()
        } else if has_waited != turn.takes_a_dialog {
            if has_waited { "it raised a dialog" } else { "it raised no dialog" }
        } else if turn.reading.is_none() && !run.placements.is_empty() {
            "it asked a model"
        } else if turn.sets_the_scene {
            if !added.is_empty() {
                return Ok(());
            }
            "it made nothing"
        } else if !all_fit(&self.dated(&turn.added), added.clone()) || !all_fit(&turn.removed, removed.clone()) {
            "the effect is another"
        } else if turn
            .reply
            .or(turn.real_reply.filter(|_| self.command.is_some()))
            .is_some_and(|pattern| !fits(pattern, &reply))
        {
            "the reply is another"
        } else {
            return Ok(());
        };
        let changes =
            removed.iter().map(|line| format!("\n- {line}")).chain(added.iter().map(|line| format!("\n+ {line}")));
        Err(format!("> {}\n# {fault}\n< {reply}{}", turn.message, changes.collect::<String>()))
    }

    async fn say(&self, turn: &Turn) -> Result<Run, String> {
        let file = turn.attachment.map(|name| self.rig.folder.path().join("files").join(name));
        match &self.command {
            _ if turn.sets_the_scene => Ok(self.rig.say_in(&turn.message, &turn.message).await),
            Some(command) => {
                let mut arguments = vec!["ask", &turn.message, "--conversation", "chat", "--json"];
                arguments.extend(file.iter().flat_map(|file| ["--attach", file.to_str().unwrap()]));
                run_of(command, &arguments).await
            }
            None => {
                let attachments = Vec::from_iter(file);
                Ok(self.rig.send(SendMessage { attachments, ..Rig::message("chat", &turn.message) }).await)
            }
        }
    }

    async fn learn(&self) {
        match &self.command {
            Some(command) => drop(command.json(&["memory", "consolidate"]).await),
            None => drop(self.rig.ember.think().await.unwrap()),
        }
    }

    async fn approve(&self, run: &Run) -> Result<Run, String> {
        if let Some(command) = &self.command {
            return run_of(command, &["approve", run.id.as_str(), "--json"]).await;
        }
        let ember = &self.rig.ember;
        ember.decide(&ember.waiting_actions(run.id.as_str()).unwrap(), Decision::Approve).unwrap();
        Ok(ember.settled(&run.id).await.unwrap())
    }

    async fn things(&self) -> Vec<String> {
        let sent = self.mail.iter().flat_map(|(smtp, _)| smtp.mails());
        let sent = sent.map(|mail| one_line(&mail.replacen("Delivered-To:", "mail", 1)));
        stored(&self.rig).await.into_iter().chain(sent).collect()
    }

    /// Patterns with `today` and `tomorrow` in braces replaced by those days.
    fn dated(&self, patterns: &[String]) -> Vec<String> {
        let day = |days| (self.rig.ember.state().clock.now() + TimeDelta::days(days)).format("%a %m-%d").to_string();
        patterns.iter().map(|pattern| pattern.replace("{today}", &day(0)).replace("{tomorrow}", &day(1))).collect()
    }
}

async fn run_of(command: &Ember, arguments: &[&str]) -> Result<Run, String> {
    let output = command.run(arguments).await;
    serde_json::from_str(&output.stdout).map_err(|_| format!("{arguments:?}: {output:?}"))
}

/// The lines of `all` that `some` lacks, each as often as it does.
fn lacking<'a>(some: &[String], all: &'a [String]) -> Vec<&'a String> {
    let mut left: Vec<&String> = all.iter().collect();
    for line in some {
        if let Some(at) = left.iter().position(|other| *other == line) {
            left.remove(at);
        }
    }
    left
}
