//! A team against the same model in one bare prompt, on the jobs in `cases/teams.txt`.
//!
//! `EMBER_MODEL=smollm3-3b cargo bench -p ember-tests --bench teams [-- WORDS|OF|JOBS] [--together]`. It leaves each
//! job's two results in `target/tmp/teams` in a random order, for a reader who isn't to see `key.txt`. `--together`
//! leaves out the run of one step at a time, which takes a third of the time.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ember_models::{ChatMessage, Model, Request};
use ember_protocol::{Event, SendMessage};
use ember_tests::{Recorder, Rig};
use futures::future::join_all;
use regex::{Regex, RegexBuilder};
use tokio_util::sync::CancellationToken;

const MOST_TOKENS: usize = 2_000;
const YARDSTICK_TOKENS: usize = 150;

#[derive(Default)]
struct Job {
    request: &'static str,
    files: Vec<(&'static str, String)>,
    /// Each is a kind, and what follows it on its line.
    constraints: Vec<(&'static str, &'static str)>,
}

struct Turn {
    reply: String,
    first_text: Duration,
    whole: Duration,
    /// Several workers wrote side by side. Any other run takes as long one step at a time.
    is_shared_out: bool,
}

#[tokio::main]
async fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let is_timed = !std::env::args().any(|argument| argument == "--together");
    let is_wanted = |(job, _): &(Job, usize)| wanted.split('|').any(|words| job.request.contains(words));
    let (jobs, numbers): (Vec<Job>, Vec<usize>) = jobs().zip(1..).filter(is_wanted).unzip();
    let (first, model) = Recorder::rig("smollm3-3b", MOST_TOKENS).await;
    first.say("put lentils down for the next shop").await;
    let yardstick = model.writing_time(YARDSTICK_TOKENS).await;
    let bare = join_all(jobs.iter().map(|job| job.bare(&*model))).await;

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("teams");
    std::fs::create_dir_all(&folder).unwrap();
    let (mut key, mut kept, mut times, mut first_texts) = (String::new(), [0; 2], [Duration::ZERO; 2], Vec::new());
    let mut shared_out = [Duration::ZERO; 2];
    for ((job, bare), number) in jobs.iter().zip(bare).zip(numbers) {
        let team = job.ask(&model, false).await;
        let is_timed = is_timed && team.is_shared_out;
        let in_turn = if is_timed { job.ask(&model, true).await.whole } else { Duration::ZERO };
        let broken = [job.broken_by(&without_echoes(&team.reply)), job.broken_by(&bare)];
        println!(
            "{number}: first text {:.1?}, done in {:.1?}, or one at a time {:.1?}\n  the team breaks {:?}\n  the bare \
             prompt breaks {:?}",
            team.first_text, team.whole, in_turn, broken[0], broken[1]
        );
        kept = [0, 1].map(|side| kept[side] + job.constraints.len() - broken[side].len());
        times = [times[0] + team.whole, times[1] + if is_timed { in_turn } else { team.whole }];
        if is_timed {
            shared_out = [shared_out[0] + team.whole, shared_out[1] + in_turn];
        }
        first_texts.push(team.first_text);
        let (a, b, own) = if rand::random() { (&team.reply, &bare, "A") } else { (&bare, &team.reply, "B") };
        let pair = format!("{}\n\n======== A\n\n{a}\n\n======== B\n\n{b}\n", job.prompt());
        std::fs::write(folder.join(format!("{number}.md")), pair).unwrap();
        writeln!(key, "{number}: the team's is {own}").unwrap();
        std::fs::write(folder.join("key.txt"), &key).unwrap();
    }
    first_texts.sort();
    let all: usize = jobs.iter().map(|job| job.constraints.len()).sum();
    println!(
        "of {all} constraints the team keeps {}, and the bare prompt {} (target: 90%, and more)",
        kept[0], kept[1]
    );
    if is_timed {
        println!(
            "the team is {:.2} times sooner than one at a time where it shares the work out (target: 1.4), and {:.2} in all",
            shared_out[1].div_duration_f64(shared_out[0]),
            times[1].div_duration_f64(times[0])
        );
    }
    println!(
        "first text: median {:.1?}, worst {:.1?} (target: within {YARDSTICK_TOKENS} tokens, which take {yardstick:.1?})",
        first_texts[first_texts.len() / 2],
        first_texts[first_texts.len() - 1]
    );
}

fn jobs() -> impl Iterator<Item = Job> {
    include_str!("../cases/teams.txt").split("\n\n").skip(1).map(|block| {
        let mut job = Job::default();
        for (mark, rest) in block.lines().filter_map(|line| line.split_once(' ')) {
            match mark {
                ">" => job.request = rest,
                "@" => job.files.extend(rest.split_once(": ").map(|(name, text)| (name, text.replace(r"\n", "\n")))),
                _ => job.constraints.push((mark, rest)),
            }
        }
        job
    })
}

impl Job {
    fn prompt(&self) -> String {
        self.files.iter().map(|(name, text)| format!("{name}:\n{text}\n\n")).collect::<String>() + self.request
    }

    async fn bare(&self, model: &dyn Model) -> String {
        let request = Request::new(vec![ChatMessage::User(self.prompt())], MOST_TOKENS);
        model.generate(request, &mut |_| {}, &CancellationToken::new()).await.unwrap().text
    }

    /// The job as the first message to a new Ember, with nothing of it in the engine's cache.
    async fn ask(&self, model: &std::sync::Arc<Recorder>, is_one_at_a_time: bool) -> Turn {
        let rig = model.another_rig();
        if is_one_at_a_time {
            rig.set("agents.max_parallel", "1");
        }
        let attach = |(name, text): &(&str, String)| -> PathBuf {
            std::fs::write(rig.folder.path().join(name), text).unwrap();
            rig.folder.path().join(name)
        };
        let attachments = self.files.iter().map(attach).collect();
        let (mut events, start) = (rig.ember.events(), Instant::now());
        let id = rig.ember.run(SendMessage { attachments, ..Rig::message("job", self.request) }).await.unwrap().run.id;
        loop {
            match events.recv().await.unwrap() {
                Event::ReplyText { .. } => break,
                Event::Run { run } if run.finished.is_some() => break,
                _ => {}
            }
        }
        let first_text = start.elapsed();
        let run = rig.ember.settled(&id).await.unwrap();
        let is_shared_out = run.shape.waves.iter().any(|wave| wave.len() > 1);
        Turn { reply: run.reply, first_text, whole: start.elapsed(), is_shared_out }
    }

    fn broken_by(&self, text: &str) -> Vec<String> {
        let mut parts = Vec::new();
        let mut is_kept = |kind: &str, rest: &str| {
            let (number, after) = rest.split_once(' ').unwrap_or((rest, ""));
            let number: usize = number.parse().unwrap_or_default();
            match kind {
                "parts" => {
                    parts = parts_of(text, after);
                    parts.len() == number
                }
                "each" => !parts.is_empty() && parts.iter().all(|part| pattern(rest).is_match(part)),
                "has" => pattern(rest).is_match(text),
                "lacks" => !pattern(rest).is_match(text),
                "most" => figures(text, after).iter().all(|figure| *figure <= number),
                "within" => {
                    let totals = figures(text, r"(?:total|gesamt|insgesamt)[^\n\d]*(?:[\d,]+ ?[-–] ?\D?)?(\d[\d,]+)");
                    totals.last().is_some_and(|total| *total <= number)
                }
                _ => panic!("{kind} is no kind of constraint"),
            }
        };
        let broken = self.constraints.iter().filter(|(kind, rest)| !is_kept(kind, rest));
        broken.map(|(kind, rest)| format!("{kind} {}", &rest[..rest.floor_char_boundary(24)])).collect()
    }
}

/// Ember's own lines repeat the request's words, which keeps no constraint and breaks none.
fn without_echoes(reply: &str) -> String {
    pattern(r"^(# .*|\*[^*].*\*|(Check|Prüf) [“„].*)$").replace_all(reply, "").into_owned()
}

/// The stretches of a text from the first line that opens with each label to the next such line.
fn parts_of<'a>(text: &'a str, label: &str) -> Vec<&'a str> {
    let (mut labels, mut starts) = (Vec::new(), Vec::new());
    for found in pattern(&format!(r"^[#*|\d. -]*(?:the |a )?({label})")).captures_iter(text) {
        if !labels.contains(&found[1].to_lowercase()) {
            labels.push(found[1].to_lowercase());
            starts.push(found.get_match().start());
        }
    }
    starts.iter().zip(starts.iter().skip(1).chain([&text.len()])).map(|(&start, &end)| &text[start..end]).collect()
}

fn figures(text: &str, capturing: &str) -> Vec<usize> {
    pattern(capturing).captures_iter(text).filter_map(|found| found[1].replace(',', "").parse().ok()).collect()
}

fn pattern(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).case_insensitive(true).multi_line(true).build().unwrap()
}
