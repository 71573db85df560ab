//! What a question on a large CSV file costs, beside the model: the time from the message to the reply, and memory.
//!
//! `cargo bench -p ember-tests --bench tables`, with the sizes in MB after `--` if 15 and 150 are not wanted.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use ember_protocol::SendMessage;
use ember_tests::{Rig, Script};

const QUESTION: &str = "What did I spend on food in 2025, by month?";
const QUERY: &str = r#"sum(spent) where Category = "Food" and Date = 2025 by month"#;

#[tokio::main]
async fn main() {
    let script = Script::new(|_| "");
    script.queries(QUESTION, QUERY);
    let rig = Rig::new(&script);
    let sizes: Vec<f64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    // The first, small one loads the embedder.
    for megabytes in [vec![0.01], if sizes.is_empty() { vec![15.0, 150.0] } else { sizes }].concat() {
        let path = rig.folder.path().join("statement.csv");
        let rows = write_statement(&path, (megabytes * 1e6) as usize);
        let start = Instant::now();
        let run = rig.send(SendMessage { attachments: vec![path], ..Rig::message(&rows.to_string(), QUESTION) }).await;
        assert!(run.reply.contains("| March 2025 |"), "{}", run.reply);
        println!("{megabytes} MB, {rows} rows: {:.2} s, peak memory {}", start.elapsed().as_secs_f64(), peak_memory());
    }
}

/// A bank's export, in which no two descriptions are the same. It returns the number of rows.
fn write_statement(path: &Path, bytes: usize) -> usize {
    let mut file = BufWriter::new(File::create(path).unwrap());
    writeln!(file, "Date,Description,Category,Amount,Currency").unwrap();
    let (mut written, mut rows) = (0, 0);
    while written < bytes {
        let (category, sign) = [("Food", "-"), ("Travel", "-"), ("Home", "-"), ("Food", "-"), ("Salary", "")][rows % 5];
        let date = format!("{}-{:02}-{:02}", 2024 + rows / 12 % 3, 1 + rows % 12, 1 + rows % 28);
        let line = format!(
            "{date},CARD PURCHASE SHOP {rows} HIGH STREET,{category},{sign}{}.{:02},EUR\n",
            rows % 997,
            rows % 100
        );
        file.write_all(line.as_bytes()).unwrap();
        (written, rows) = (written + line.len(), rows + 1);
    }
    rows
}

/// Of the whole process so far, as Linux tells it.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or("unknown", str::trim).to_owned()
}
