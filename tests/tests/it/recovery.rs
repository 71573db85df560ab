//! The real process, killed in the middle of a run.

use std::time::Duration;

use ember_tests::{ChatServer, Ember};
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

const STEPS: [(&str, &[&str]); 7] =
    [("a", &[]), ("b", &[]), ("c", &[]), ("d", &["a"]), ("e", &["b", "c"]), ("f", &["d"]), ("g", &["e", "f"])];
const KILLS: usize = 50;

async fn set_up() -> (Ember, ChatServer) {
    let (ember, server) =
        (Ember::default(), ChatServer::start(Duration::from_millis(25), |_| "A result.".into()).await);
    server.serve(&ember);
    let step = |(id, inputs)| json!({"id": id, "description": format!("Describe <{id}>"), "context": {"inputWorkIds": inputs}});
    std::fs::write(ember.folder().join("plan.json"), json!(STEPS.map(step)).to_string()).unwrap();
    (ember, server)
}

/// Starts the command, and kills it `delay` after the model has had `requests` more.
async fn kill(ember: &Ember, server: &ChatServer, arguments: &[&str], requests: usize, delay: Duration) {
    let wanted = server.requests().len() + requests;
    let mut child = ember.command(arguments).spawn().unwrap();
    while server.requests().len() < wanted && child.try_wait().unwrap().is_none() {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    tokio::time::sleep(delay).await;
    child.kill().await.unwrap();
}

async fn newest_run(ember: &Ember) -> Value {
    ember.json(&["runs", "list", "--limit", "1"]).await[0].take()
}

fn finished_steps(run: &Value) -> Vec<&Value> {
    run["steps"].as_array().unwrap().iter().filter(|step| step["status"] == "completed").collect()
}

fn times_asked(requests: &[String], step: &Value) -> usize {
    let mark = format!("{}>", step["id"].as_str().unwrap());
    requests.iter().filter(|request| request.rsplit("Describe <").next().unwrap().starts_with(&mark)).count()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_run_completes_and_repeats_no_finished_step() {
    let (ember, server) = set_up().await;
    let (mut random, mut kills) = (rand::rngs::StdRng::seed_from_u64(7), 0);
    while kills < KILLS {
        let delay = Duration::from_micros(random.random_range(0..40_000));
        kill(&ember, &server, &["run", "plan.json"], random.random_range(1..=STEPS.len()), delay).await;
        let (killed, asked) = (newest_run(&ember).await, server.requests().len());
        kills += usize::from(killed["status"] == "running");

        let resumed = ember.json(&["resume", killed["id"].as_str().unwrap()]).await;
        assert_eq!((resumed["status"].as_str(), finished_steps(&resumed).len()), (Some("completed"), STEPS.len()));
        for step in finished_steps(&killed) {
            assert_eq!(times_asked(&server.requests()[asked..], step), 0, "{step}");
            assert!(finished_steps(&resumed).contains(&step), "{step}");
        }
    }
    ember.json(&["doctor"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn two_processes_share_one_run() {
    let (ember, server) = set_up().await;
    for _ in 0..5 {
        // After all three first steps have asked, so that no request of the killed process is still on its way.
        kill(&ember, &server, &["run", "plan.json"], 3, Duration::ZERO).await;
        let (killed, asked) = (newest_run(&ember).await, server.requests().len());
        let resume = ["resume", killed["id"].as_str().unwrap()];
        let (one, other) = tokio::join!(ember.json(&resume), ember.json(&resume));
        assert_eq!((one["status"].as_str(), &one["steps"]), (Some("completed"), &other["steps"]));
        for step in finished_steps(&one) {
            assert!(times_asked(&server.requests()[asked..], step) <= 1, "{step}");
        }
    }
}

#[tokio::test]
async fn an_action_that_a_crash_cut_off_is_never_repeated() {
    // A mail server that never greets, so the send stands between its intent and its outcome.
    let (ember, server) = (Ember::default(), tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
    let _reader = ChatServer::reading_for(&ember).await;
    ember.set("mail.address", "me@example.com").await;
    ember.set("mail.smtp_url", &format!("smtp://{}", server.local_addr().unwrap())).await;
    let waiting = ember.run(&["ask", "Email office@example.com that I'm on my way", "--json"]).await.json();
    let id = waiting["id"].as_str().unwrap();
    let mut sending = ember.command(&["approve", id]).spawn().unwrap();
    let _connection = server.accept().await.unwrap();
    sending.kill().await.unwrap();

    let resume = ["resume", id];
    let run = tokio::select! {
        run = ember.json(&resume) => run,
        _ = server.accept() => panic!("it was sent again"),
    };
    assert_eq!(
        run["actions"].as_array().unwrap().iter().map(|action| &action["status"]).collect::<Vec<_>>(),
        ["unknown"]
    );
    assert!(run["reply"].as_str().unwrap().contains("I don't know whether"), "{run}");
}

/// `EMBER_KILLS=200` makes the long version.
#[tokio::test(flavor = "multi_thread")]
async fn kills_lose_no_acknowledged_message_and_leave_a_sound_database() {
    const IMPORTED: usize = 20;
    let kills: usize = std::env::var("EMBER_KILLS").map_or(20, |count| count.parse().unwrap());
    let (ember, server) = set_up().await;
    let import = |round: usize| {
        let line = |n| {
            json!({"id": format!("{round}-{n}"), "conversation": format!("old-{round}"), "role": "user",
                              "time": "2026-03-01T10:00:00Z", "text": format!("I own {n} boats, as of round {round}.")})
        };
        std::fs::write(
            ember.folder().join("old.jsonl"),
            (0..IMPORTED).map(|n| format!("{}\n", line(n))).collect::<String>(),
        )
        .unwrap();
    };
    let (mut random, mut usual) = (rand::rngs::StdRng::seed_from_u64(9), [Duration::ZERO; 4]);
    let (mut round, mut killed, mut acknowledged) = (0, 0, Vec::new());
    while killed < kills {
        let kind = round % 4;
        let text = [format!("Why is gate{round}x green?"), format!("Remind me to paint gate{round}x tomorrow at 5pm")];
        let arguments = match kind {
            0 | 1 => vec!["ask", &text[kind]],
            2 => vec!["import", "old.jsonl"],
            _ => vec!["memory", "consolidate"],
        };
        import(round);
        // The first of each kind runs to its end, and tells how long there is to kill the others in.
        let limit =
            if round < 4 { Duration::from_secs(120) } else { usual[kind].mul_f64(random.random_range(0.05..1.1)) };
        let (start, mut child) = (std::time::Instant::now(), ember.command(&arguments).spawn().unwrap());
        let ended =
            tokio::time::timeout(limit, child.wait()).await.map(|status| assert!(status.unwrap().success())).is_ok();
        child.kill().await.ok();
        if ended {
            usual[kind] = start.elapsed();
        }
        killed += usize::from(!ended);

        let db = rusqlite::Connection::open(ember.home().join("ember.db")).unwrap();
        let count = |sql: &str| db.query_row(sql, [], |row| row.get::<_, i64>(0)).unwrap() as usize;
        if kind < 2 && (ended || server.everything().iter().any(|request| request.contains(&text[kind]))) {
            acknowledged.push(text[kind].clone());
        }
        for text in &acknowledged {
            assert_eq!(
                count(&format!("SELECT count(*) FROM messages WHERE text = '{text}'")),
                1,
                "round {round}: {text}"
            );
        }
        let reminders = count(&format!("SELECT count(*) FROM reminders WHERE text LIKE '%gate{round}x%'"));
        assert!(kind != 1 || (usize::from(ended)..=1).contains(&reminders), "round {round}");
        if kind == 2 {
            ember.json(&arguments).await;
            assert_eq!(count(&format!("SELECT count(*) FROM messages WHERE conversation = 'old-{round}'")), IMPORTED);
        }
        assert_eq!(count("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check != 'ok'"), 0);
        assert_eq!(count("SELECT count(*) FROM pragma_foreign_key_check"), 0);
        round += 1;
    }
    ember.json(&["doctor"]).await;
}
