//! `ember brief`, `ember reminders` and `ember calendar`.

use std::path::PathBuf;

use chrono::{Days, Local, NaiveDate};
use clap::Subcommand;
use ember_assistant::Assistant;
use ember_protocol::{ExportCalendar, GetBrief, ImportCalendar, ListEvents, ListReminders, Moment, Result};
use serde_json::json;

use crate::output::{self, Exit, Format};

#[derive(Subcommand)]
pub enum Reminders {
    /// List the open reminders, timers and scheduled requests
    List,
}

#[derive(Subcommand)]
pub enum Calendar {
    /// Read an .ics file into the calendar
    Import { file: PathBuf },
    /// Print the calendar as an .ics file
    Export,
    /// List the events of some days
    List {
        /// The first day, as YYYY-MM-DD [default: today]
        #[arg(long, value_name = "DATE", value_parser = date)]
        from: Option<NaiveDate>,
        /// The day after the last [default: a week on]
        #[arg(long, value_name = "DATE", value_parser = date)]
        to: Option<NaiveDate>,
    },
}

fn date(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse().map_err(|_| "expected a real date as YYYY-MM-DD")
}

pub async fn brief(ember: &Assistant, format: Format) -> Result<Exit> {
    let lines = ember.run(GetBrief { outside: true }).await?;
    format.print_list(&lines, "There is nothing that you need to know of today.", |line| line.text.clone())
}

impl Reminders {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        format.print_list(&ember.run(ListReminders {}).await?, "You have no reminders.", |reminder| {
            let repeats = reminder.repeats.as_ref().map(|repeats| format!(" ({repeats})")).unwrap_or_default();
            format!("{}  {}{repeats}", reminder.due.format("%a %Y-%m-%d %H:%M"), reminder.text)
        })
    }
}

impl Calendar {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::Import { file } => {
                let text = ember.run(ImportCalendar { path: file }).await?;
                format.print(&json!({ "text": text }), |_| text.clone())
            }
            Self::Export => {
                let ics = ember.run(ExportCalendar {}).await?;
                match format {
                    Format::Json => output::json(&json!({ "ics": ics }))?,
                    Format::Text => output::raw(&ics),
                }
                Ok(Exit::Done)
            }
            Self::List { from, to } => {
                let from = from.unwrap_or_else(|| Local::now().date_naive());
                let to = to.or(from.checked_add_days(Days::new(7))).unwrap_or(from);
                format.print_list(
                    &ember.run(ListEvents { from, to }).await?,
                    "There are no events on those days.",
                    |event| {
                        let when = match (event.start, event.end) {
                            (Moment::Time(start), Moment::Time(end)) => {
                                format!("{}-{}", start.format("%a %Y-%m-%d %H:%M"), end.format("%H:%M"))
                            }
                            (Moment::Time(start), _) => start.format("%a %Y-%m-%d %H:%M").to_string(),
                            (Moment::Day(day), _) => day.format("%a %Y-%m-%d all day").to_string(),
                        };
                        format!("{when:26}  {}", event.title.replace('\n', " "))
                    },
                )
            }
        }
    }
}
