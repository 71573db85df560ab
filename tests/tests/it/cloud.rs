//! What reaches a cloud model and what it costs, through whole turns.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use chrono::TimeDelta;
use ember_protocol::{
    ChooseMode, Consolidate, Decision, Event, GetSpending, Mode, Money, Placement, Run, RunStatus, SendMessage, Step,
    StepStatus, Task,
};
use ember_tests::{ChatServer, Ember, Rig, Script, TestClock};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

const TRIP: &str = "Plan a week in Lisbon for two";
const RIDDLE: &str = "Why is the sea salty?";

fn local() -> Script {
    Script::new(|_| "Here: near\nThere: far\nBeyond: farther")
}

/// Sets up a counting server as the cloud, at a dollar for a million tokens. The name is of a model whose abilities
/// are known.
async fn connect(rig: &Rig, mode: &str) -> ChatServer {
    connect_to(rig, mode, |_| "Sights: many\nMeals: few\nTrains: some".into()).await
}

async fn connect_to(rig: &Rig, mode: &str, answer: fn(&str) -> String) -> ChatServer {
    let server = ChatServer::start(Duration::ZERO, answer).await;
    let settings = [
        ("provider", "openai"),
        ("url", &server.url),
        ("model", "gpt-4.1"),
        ("input_price", "1"),
        ("output_price", "1"),
    ];
    settings.iter().for_each(|(key, value)| rig.set(&format!("cloud.{key}"), value));
    rig.set("mode", mode);
    server
}

#[tokio::test]
async fn economy_sends_nothing_and_balanced_keeps_talk_and_workers_here() {
    let rig = Rig::new(&local());
    let server = connect(&rig, "economy").await;
    for text in [RIDDLE, TRIP] {
        assert_eq!(rig.say_in(text, text).await.placements, [Placement::Local]);
    }
    rig.set("mode", "balanced");
    assert_eq!(rig.say_in("talk", RIDDLE).await.placements, [Placement::Local]);
    assert_eq!(server.everything().len(), 0);

    let run = rig.say_in("trip", TRIP).await;
    let places: Vec<_> = run.steps.iter().map(|step| step.report.placements.as_slice()).collect();
    let (cloud, here) = (&[Placement::Cloud][..], &[Placement::Local][..]);
    // The message was read here, before the first step. The cloud is asked for a graph and then for an outline.
    assert_eq!(places, [&[Placement::Local, Placement::Cloud], cloud, here, here, here, &[]]);
    assert_eq!(run.cost_usd.micros(), 20 * server.everything().len() as i64);
    assert_eq!(rig.ember.run(GetSpending {}).await.unwrap().month_usd, run.cost_usd);
}

#[tokio::test(flavor = "multi_thread")]
async fn twelve_idle_days_send_nothing_in_any_mode() {
    for mode in ["economy", "balanced", "performance"] {
        let (script, clock) = (local(), TestClock::at("2026-03-25T09:00:00Z", chrono_tz::UTC));
        let rig = Rig::with(&script, |options| options.clock = clock.clone());
        let server = connect(&rig, mode).await;
        rig.set("cloud.allow_private", "true");
        rig.say("I'm allergic to hazelnuts, by the way. Why is the sea salty?").await;
        let before = server.everything().len();
        assert_eq!(before > 0, mode == "performance");
        // Each background agent ticks as soon as it starts, so each day gets a start of its own.
        for _ in 0..12 {
            let day = rig.open_again(&script, |options| options.clock = clock.clone());
            day.ember.stay_resident();
            assert_eq!(day.ember.run(Consolidate {}).await, Ok(1));
            tokio::time::sleep(Duration::from_millis(50)).await;
            day.ember.close().await;
            clock.advance(TimeDelta::days(1));
        }
        assert_eq!(server.everything().len(), before);
    }
}

#[tokio::test]
async fn a_memory_reaches_the_cloud_only_once_that_is_allowed() {
    let script = local();
    let rig = Rig::new(&script);
    rig.say_in("earlier", "I'm allergic to hazelnuts, by the way.").await;
    let server = connect(&rig, "performance").await;
    let has_leaked = || server.everything().concat().contains("hazelnut");

    let run = rig.say("What am I allergic to?").await;
    assert!(script.prompts().last().unwrap().contains("hazelnut"));
    assert!(run.caveats.concat().contains("private information"), "{:?}", run.caveats);
    rig.say("Tell me more about that").await;
    rig.say_in("dinner", "Plan a dinner party around my allergies").await;
    assert!(!has_leaked());

    rig.set("cloud.allow_private", "true");
    rig.say_in("later", "What am I allergic to?").await;
    assert!(has_leaked());
}

#[tokio::test]
async fn the_name_and_city_reach_the_cloud_only_once_that_is_allowed() {
    let script = local();
    script.reads(
        "Email kp@example.com asking for Friday off",
        r#"mail("kp@example.com", about="asking for Friday off")"#,
    );
    let (rig, _) = crate::web::online(&script).await;
    let server = connect_to(&rig, "performance", |_| "Gladly. Yours, [Your Name]".into()).await;
    let profile =
        [("name", "Imogen Vale"), ("city", "Portland, Maine"), ("units", "metric"), ("instructions", "No emoji")];
    profile.iter().for_each(|(key, value)| rig.set(&format!("profile.{key}"), value));
    rig.set("voice.warmth", "high");
    let _servers = crate::mail::account(&rig, &[]);
    let has_leaked = |word: &str| server.everything().concat().to_lowercase().contains(word);

    // Code puts the name into the cloud's own text, and the city into the weather.
    assert_eq!(rig.say(RIDDLE).await.reply, "Gladly. Yours, Imogen Vale");
    assert!(rig.say("What's the weather like?").await.reply.contains("Portland"));
    assert!(rig.say("Why do rivers flow?").await.placements.contains(&Placement::Cloud));
    assert!(server.requests().last().unwrap().contains("5°C"));
    rig.shell.will(Decision::Deny);
    rig.say_in("mail", "Email kp@example.com asking for Friday off").await;
    assert!(rig.shell.dialogs.lock()[0].detail.ends_with("Yours, Imogen Vale"));
    assert_eq!(["imogen", "vale", "portland", "no emoji"].map(has_leaked), [false, false, false, true]);

    rig.say_in("typed", "Why is Portland so rainy?").await;
    assert!(has_leaked("why is portland so rainy") && !has_leaked("lives in"));
    rig.set("cloud.allow_private", "true");
    rig.say_in("allowed", RIDDLE).await;
    assert!(has_leaked("name is imogen vale") && has_leaked("lives in portland"));
}

#[tokio::test]
async fn the_profile_is_kept_from_the_cloud_though_its_own_earlier_reply_has_it() {
    const GREETING: &str = "Hello WILL BARR of Nice, NICE! It will be a nice day, will barr.";
    let rig = Rig::new(&local());
    let server = connect_to(&rig, "performance", |_| GREETING.into()).await;
    for (key, value) in [("profile.name", "Will Barr"), ("profile.city", "Nice"), ("cloud.allow_private", "true")] {
        rig.set(key, value);
    }
    rig.say(RIDDLE).await;
    rig.set("cloud.allow_private", "false");
    rig.say("Why do rivers flow?").await;
    let last = server.requests().pop().unwrap();
    assert!(last.contains("Hello [Your Name] of [City], [City]! It will be a nice day, [Your Name]."), "{last}");
}

#[tokio::test]
async fn a_secret_is_a_blank_to_the_cloud_and_is_back_in_the_reply() {
    let rig = Rig::new(&local());
    let server = connect_to(&rig, "performance", |_| "[secret 1] is hard to guess.".into()).await;
    assert_eq!(rig.say("902817 is my PIN. Why is it a good one?").await.reply, "902817 is hard to guess.");
    rig.say("Why do rivers flow?").await;
    assert!(server.requests().len() == 2 && !server.everything().concat().contains("902817"));
}

#[tokio::test]
async fn a_file_that_stays_here_is_split_for_the_local_window() {
    let rig = Rig::new(&local());
    let server = connect(&rig, "performance").await;
    let file = rig.folder.path().join("survey.txt");
    // About 6,000 tokens: one share of the cloud's window, and four of the local one's.
    std::fs::write(&file, format!("{}\n\n", "The weather stayed mild. ".repeat(20)).repeat(48)).unwrap();
    let run = rig.send(SendMessage { attachments: vec![file], ..Rig::message("chat", "Summarize this") }).await;
    let readers = run.steps.iter().filter(|step| matches!(step.spec.task, Task::Read { .. }));
    assert_eq!((readers.count(), server.requests().len()), (4, 0));
    // The check of the server's abilities holds nothing of the user's.
    assert!(!server.readings().concat().contains("stayed mild"));
}

#[tokio::test]
async fn at_the_cap_a_run_finishes_here_and_says_so_once() {
    let rig = Rig::new(&local());
    let server = connect(&rig, "performance").await;
    rig.set("budget.monthly", "$0");
    let run = rig.say(TRIP).await;
    assert_eq!((run.status, run.cost_usd, server.everything().len()), (RunStatus::Completed, Money::ZERO, 0));
    assert_eq!(run.caveats.iter().filter(|caveat| caveat.contains("budget")).count(), 1, "{:?}", run.caveats);
}

#[tokio::test]
async fn the_spending_alert_is_one_notice() {
    let rig = Rig::new(&local());
    let _server = connect(&rig, "performance").await;
    rig.set("budget.alert_at", "0.00001");
    let mut events = rig.ember.events();
    rig.say_in("first", RIDDLE).await;
    rig.say_in("second", RIDDLE).await;
    let alerts = std::iter::from_fn(|| events.try_recv().ok())
        .filter(|event| matches!(event, Event::Notice { text } if text.contains("has reached")));
    assert_eq!(alerts.count(), 1);
}

#[tokio::test]
async fn a_dear_run_waits_for_a_choice_and_its_estimate_learns() {
    let rig = Rig::new(&local());
    let server = connect(&rig, "performance").await;
    rig.set("budget.confirm_above", "0.0001");
    let choose = async |run: &Run, mode| {
        rig.ember.run(ChooseMode { run: run.id.clone(), mode }).await.unwrap();
        rig.ember.settled(&run.id).await.unwrap()
    };

    let first = rig.say_in("first", TRIP).await;
    assert_eq!((first.status, first.offers.len(), server.everything().len()), (RunStatus::Waiting, 3, 0));
    let actual = choose(&first, Mode::Performance).await.cost_usd;
    let second = rig.say_in("second", TRIP).await;
    assert!((actual..first.offers[0].cost_usd).contains(&second.offers[0].cost_usd), "{:?}", second.offers);

    let sent = server.everything().len();
    assert_eq!(choose(&second, Mode::Economy).await.status, RunStatus::Completed);
    assert_eq!(server.everything().len(), sent);
}

/// Starts llama.cpp's server on a GGUF that Ember made, and returns it with its address.
async fn llama_server(gguf: &str) -> (tokio::process::Child, String) {
    let tools = std::env::var_os("EMBER_TEST_TOOLS").map(PathBuf::from);
    let tools = tools.unwrap_or_else(|| std::env::home_dir().unwrap().join(".cache/ember-test"));
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = tokio::process::Command::new(tools.join("llama/bin/llama-server"));
    command.args(["--model", gguf, "--host", "127.0.0.1", "--port", &address.port().to_string()]);
    command.args("--alias small --api-key the-key --ctx-size 8192 --threads 2 --seed 1 --no-warmup".split(' '));
    let server = command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn();
    (server.expect("llama-server is installed by scripts/test"), format!("http://{}/v1", shorten(address).await))
}

/// A relay that changes one thing, the limit of each reply: a tiny model rambles for minutes, and the server has no
/// limit of its own that goes over a request's.
async fn shorten(server: SocketAddr) -> SocketAddr {
    let relay = move |client: TcpStream| async move {
        let (mut client, mut head, mut body) = (BufReader::new(client), String::new(), String::new());
        while client.read_line(&mut head).await? > 2 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        (&mut client).take(length.unwrap_or(0)).read_to_string(&mut body).await?;
        if let Ok(mut request) = serde_json::from_str::<Value>(&body) {
            request["max_tokens"] = request["max_tokens"].as_u64().min(Some(32)).into();
            body = request.to_string() + &" ".repeat(body.len().saturating_sub(request.to_string().len()));
        }
        let mut server = TcpStream::connect(server).await?;
        server.write_all((head + &body).as_bytes()).await?;
        tokio::io::copy_bidirectional(&mut client, &mut server).await
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client));
        }
    });
    address
}

#[tokio::test]
async fn real_model_on_llama_server_does_a_team_run_in_both_protocols() {
    let maker = Ember::default();
    let gguf = maker.json(&["models", "pull", "smollm2-135m"]).await["path"].take();
    let (mut server, url) = llama_server(gguf.as_str().unwrap()).await;
    for provider in ["anthropic", "openai"] {
        let mut ember = Ember::default();
        ember.environment.push(("EMBER_API_KEY", "the-key".into()));
        let cloud =
            [("provider", provider), ("url", &url), ("model", "small"), ("input_price", "1"), ("output_price", "5")];
        for (key, value) in cloud {
            ember.set(&format!("cloud.{key}"), value).await;
        }
        // With no local model to take over, every word must come from the server.
        ember.set("local.enabled", "false").await;
        while ember.run(&["ask", "Hello"]).await.code != 0 {
            assert_eq!(server.try_wait().unwrap(), None, "llama-server couldn't open the model");
            let tries = ember.json(&["runs", "list"]).await;
            assert!(tries.as_array().unwrap().len() < 10, "{tries}");
        }
        assert_eq!(ember.json(&["models", "cloud"]).await, json!(["small"]));
        let before = ember.json(&["spend"]).await["month_usd"].as_f64().unwrap();

        let run: Run = serde_json::from_value(ember.json(&["ask", TRIP]).await).unwrap();
        // How many parts there are, and whether each says anything, is up to a tiny model.
        let is_in_cloud =
            |step: &&Step| step.status == StepStatus::Completed && step.report.placements == [Placement::Cloud];
        assert!(
            run.steps.iter().filter(is_in_cloud).count() >= 4 && !run.reply.is_empty() && run.cost_usd > Money::ZERO,
            "{run:#?}"
        );
        let spent = ember.json(&["spend"]).await["month_usd"].as_f64().unwrap() - before;
        assert_eq!((spent * 1e6).round() as i64, run.cost_usd.micros());

        ember.environment.push(("EMBER_API_KEY", "another".into()));
        let refused = ember.run(&["ask", "Hello"]).await;
        assert!(refused.code == 1 && refused.stderr.contains("refused the API key"), "{refused:?}");
    }
}
