//! Runs: order, limits, failures, Stop, skip, retry and leases.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use chrono::TimeDelta;
use ember_models::Request;
use ember_protocol::{Error, Event, ResumeRun, RetryStep, Run, RunId, RunStatus, SkipStep, StepStatus, StopRun};
use ember_tests::{Reply, Rig, Script, TestClock, prompt_text};
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use tokio::sync::{Barrier, Semaphore, broadcast};

fn step(id: &str, inputs: &[&str]) -> Value {
    json!({"id": id, "description": format!("Describe <{id}>"), "context": {"inputWorkIds": inputs}})
}

/// The step that a request is for.
fn asked_for(request: &Request) -> String {
    prompt_text(request).rsplit_once("Describe <").unwrap().1.split_once('>').unwrap().0.into()
}

fn statuses(run: &Run) -> Vec<StepStatus> {
    run.steps.iter().map(|step| step.status).collect()
}

async fn start(rig: &Rig, plan: Value) -> (RunId, broadcast::Receiver<Event>) {
    let events = rig.ember.events();
    (rig.ember.run_plan(serde_json::from_value(plan).unwrap(), None).await.unwrap(), events)
}

async fn text_of(wanted: &str, events: &mut broadcast::Receiver<Event>) {
    while !matches!(events.recv().await.unwrap(), Event::StepText { step, .. } if step.as_str() == wanted) {}
}

#[tokio::test(flavor = "multi_thread")]
async fn any_graph_runs_in_order_once_and_within_the_limit() {
    for seed in 0..12 {
        let mut random = rand::rngs::StdRng::seed_from_u64(seed);
        let (limit, ids) = (random.random_range(1..5), (0..random.random_range(2..14)).map(|n| format!("s{n}")));
        let ids: Vec<String> = ids.collect();
        let mut inputs =
            |n| ids[..n].iter().map(String::as_str).filter(|_| random.random_bool(0.2)).collect::<Vec<_>>();
        let plan: Vec<Value> = (0..ids.len()).rev().map(|n| step(&ids[n], &inputs(n))).collect();

        let (working, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
        let peak = most.clone();
        let script = Script::new(move |request| {
            peak.fetch_max(working.fetch_add(1, SeqCst) + 1, SeqCst);
            let (working, id) = (working.clone(), asked_for(request));
            Reply::Later(Box::pin(async move {
                tokio::time::sleep(Duration::from_millis(3)).await;
                working.fetch_sub(1, SeqCst);
                format!("Result of {id}.").into()
            }))
        });
        let rig = Rig::new(&script);
        rig.set("agents.max_parallel", &limit.to_string());
        let run = rig.run_plan(plan.into()).await;

        assert_eq!(run.status, RunStatus::Completed, "seed {seed}");
        assert!(most.load(SeqCst) <= limit, "seed {seed}");
        assert_eq!(script.requests().len(), ids.len(), "seed {seed}");
        for step in &run.steps {
            let inputs = run.steps.iter().filter(|input| step.spec.inputs().contains(&input.id));
            assert!(inputs.into_iter().all(|input| input.finished <= step.started), "seed {seed}");
        }
    }
}

#[tokio::test]
async fn a_step_starts_when_its_own_inputs_are_done() {
    // "slow" ends only once "second", a wave later, has started.
    let meeting = Arc::new(Barrier::new(2));
    let script = Script::new(move |request| {
        let (meeting, waits) = (meeting.clone(), asked_for(request) != "first");
        Reply::Later(Box::pin(async move {
            if waits {
                meeting.wait().await;
            }
            "Fine.".into()
        }))
    });
    let plan = json!([step("slow", &[]), step("first", &[]), step("second", &["first"])]);
    assert_eq!(Rig::new(&script).run_plan(plan).await.status, RunStatus::Completed);
}

#[tokio::test]
async fn the_longest_path_goes_first() {
    let script = Script::new(|_| "Fine.");
    let rig = Rig::new(&script);
    rig.set("agents.max_parallel", "1");
    rig.run_plan(json!([step("short", &[]), step("long", &[]), step("after", &["long"])])).await;
    assert_eq!(asked_for(&script.requests()[0]), "long");
}

#[tokio::test]
async fn a_failed_step_is_named_spares_its_sibling_and_can_be_retried() {
    let is_broken = Arc::new(AtomicUsize::new(1));
    let broken = is_broken.clone();
    let script = Script::new(move |request| match asked_for(request).as_str() {
        "b" if broken.load(SeqCst) == 1 => Reply::Fail(Error::failed("The model broke.")),
        id => format!("Result of {id}.").into(),
    });
    let rig = Rig::new(&script);
    let run = rig.run_plan(json!([step("a", &[]), step("b", &[])])).await;
    assert_eq!(statuses(&run), [StepStatus::Completed, StepStatus::Failed]);
    assert!(run.reply.contains("Result of a.") && run.reply.contains("The model broke."), "{}", run.reply);

    is_broken.store(0, SeqCst);
    rig.ember.run(RetryStep { run: run.id.clone(), step: "b".into() }).await.unwrap();
    assert_eq!(rig.ember.settled(&run.id).await.unwrap().reply, "Result of a.\n\nResult of b.");
    assert_eq!(script.requests().iter().filter(|request| asked_for(request) == "a").count(), 1);
}

#[tokio::test]
async fn a_timeout_leaves_out_the_download_that_a_reading_waits_for() {
    let refuse_slowly = || async {
        tokio::time::sleep(Duration::from_millis(1_500)).await;
        axum::http::StatusCode::FORBIDDEN
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let hub = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { axum::serve(listener, axum::Router::new().fallback(refuse_slowly)).await });
    let mut ember = ember_tests::Ember::default();
    let models = ember.folder().join("models").display().to_string();
    ember.environment.extend([("HF_ENDPOINT", hub), ("EMBER_MODELS", models)]);
    let constraints = json!({"toolsAllowed": ["reminders.add"], "timeoutSeconds": 1});
    let plan =
        json!([{"id": "a", "type": "toolExecution", "description": "bins at 7, ping me", "constraints": constraints}]);
    std::fs::write(ember.folder().join("plan.json"), plan.to_string()).unwrap();
    let run = ember.run(&["run", "plan.json", "--json"]).await.json();
    let error = run["steps"][0]["error"].as_str().unwrap();
    assert!(error.contains("refused the download"), "{error}");
}

#[tokio::test]
async fn a_timeout_counts_work_and_not_the_queue() {
    let script = Script::new(|request| match asked_for(request).as_str() {
        "queued" => Reply::Queued(Box::pin(async {
            tokio::time::sleep(Duration::from_millis(2_500)).await;
            "Fine.".into()
        })),
        _ => Reply::Stall("Half".into()),
    });
    let mut plan = json!([step("queued", &[]), step("stalled", &[])]);
    (0..2).for_each(|n| plan[n]["constraints"] = json!({"timeoutSeconds": 2}));
    let run = Rig::new(&script).run_plan(plan).await;
    assert_eq!(statuses(&run), [StepStatus::Completed, StepStatus::Failed]);
    assert!(run.steps[1].error.as_ref().unwrap().contains("timed out"));
}

#[tokio::test]
async fn stop_keeps_what_was_written() {
    let rig = Rig::new(&Script::new(|_| Reply::Stall("Half a thought ".into())));
    let (run, mut events) = start(&rig, json!([step("a", &[])])).await;
    text_of("a", &mut events).await;
    rig.ember.run(StopRun { run: run.clone() }).await.unwrap();
    let run = rig.ember.settled(&run).await.unwrap();
    assert_eq!((run.status, run.reply.trim()), (RunStatus::Stopped, "Half a thought"));
}

#[tokio::test]
async fn a_skipped_step_lets_the_next_go_on() {
    let script =
        Script::new(|request| if asked_for(request) == "a" { Reply::Stall("Half a ".into()) } else { "Fine.".into() });
    let rig = Rig::new(&script);
    let (run, mut events) = start(&rig, json!([step("a", &[]), step("b", &[]), step("c", &["a", "b"])])).await;
    text_of("a", &mut events).await;
    rig.ember.run(SkipStep { run: run.clone(), step: "a".into() }).await.unwrap();
    let run = rig.ember.settled(&run).await.unwrap();
    assert_eq!(statuses(&run), [StepStatus::Skipped, StepStatus::Completed, StepStatus::Completed]);
    assert!(run.caveats.iter().any(|caveat| caveat.contains("skipped")));
}

#[tokio::test]
async fn the_window_resumes_a_run_from_its_finished_steps() {
    let first =
        Rig::new(&Script::new(
            |request| if asked_for(request) == "a" { "Kept.".into() } else { Reply::Stall("Half a ".into()) },
        ));
    let (run, mut events) = start(&first, json!([step("a", &[]), step("b", &["a"])])).await;
    text_of("b", &mut events).await;
    first.ember.close().await;

    let script = Script::new(|_| "Finished.");
    let second = first.open_again(&script, |_| {});
    let mut events = second.ember.events();
    second.ember.stay_resident();
    text_of("b", &mut events).await;
    assert_eq!(second.ember.settled(&run).await.unwrap().reply, "Finished.");
    assert_eq!(script.requests().iter().map(asked_for).collect::<Vec<_>>(), ["b"]);
}

#[tokio::test]
async fn a_process_that_slept_through_its_lease_cannot_write() {
    let wake_up = Arc::new(Semaphore::new(0));
    let (gate, asleep) = (wake_up.clone(), Arc::new(Semaphore::new(0)));
    let fell_asleep = asleep.clone();
    let sleeper = Script::new(move |_| {
        fell_asleep.add_permits(1);
        let gate = gate.clone();
        Reply::Later(Box::pin(async move { gate.acquire().await.map(|_| "Stale.").unwrap().into() }))
    });
    let time = || TestClock::at("2026-03-01T10:00:00Z", chrono_tz::UTC);
    let first = Rig::with(&sleeper, |options| options.clock = time());
    let (run, _) = start(&first, json!([step("a", &[])])).await;
    asleep.acquire().await.unwrap().forget();

    let later = time();
    later.advance(TimeDelta::hours(1));
    let second = first.open_again(&Script::new(|_| "Fresh."), |options| options.clock = later);
    second.ember.run(ResumeRun { run: run.clone() }).await.unwrap();
    second.ember.settled(&run).await.unwrap();
    wake_up.add_permits(1);
    let run = first.ember.settled(&run).await.unwrap();
    assert_eq!((run.reply.as_str(), run.steps[0].result.as_deref()), ("Fresh.", Some("Fresh.")));
}
