//! Log files: one a day, a week of them, with no message text and no credentials.

use std::io::Write;

use ember_state::Home;
use parking_lot::Mutex;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;

const DAYS_KEPT: usize = 7;

/// Sends this process's log to the data folder. Ember works without a log, so a failure is passed over.
pub fn start_logging(home: &Home) {
    if home.create().is_err() || std::fs::create_dir_all(home.logs()).is_err() {
        return;
    }
    let files =
        RollingFileAppender::builder().rotation(Rotation::DAILY).filename_suffix("log").max_log_files(DAYS_KEPT);
    let Ok(files) = files.build(home.logs()) else { return };
    let files: &'static _ = Box::leak(Box::new(Mutex::new(files)));
    // Libraries quote what they handle, so only Ember's own lines are kept.
    let own = Targets::new().with_target("ember", LevelFilter::INFO);
    // A line that a full disk refuses is not worth a complaint on the terminal.
    let lines = tracing_subscriber::fmt().log_internal_errors(false).with_writer(move || Redacted(files));
    let subscriber = lines.finish().with(own);
    if tracing::subscriber::set_global_default(subscriber).is_ok() {
        // A panic's message may quote a user's text; its place is enough.
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(ToString::to_string), "panic")
        }));
    }
}

struct Redacted(&'static Mutex<RollingFileAppender>);

impl Write for Redacted {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        let text = String::from_utf8_lossy(line);
        self.0.lock().write_all(ember_guard::credentials::redact(&text).as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.lock().flush()
    }
}
