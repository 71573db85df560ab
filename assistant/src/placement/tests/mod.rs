//! Both cloud protocols, their faults and the ledger, against a server on loopback.

mod server;

use async_trait::async_trait;
use ember_models::{ChatMessage, Finish, ModelError, ModelInfo, Progress, ToolOffer};
use ember_protocol::{Call, Secret, Strategy};
use ember_state::{Home, Keychain, SystemClock};
use serde_json::json;

use super::*;
use server::Answer::{self, *};
use server::{INPUT_TOKENS, OUTPUT_TOKENS, Server};

const PROVIDERS: [&str; 2] = ["anthropic", "openai"];
const CLOUD: &str = "From the cloud.";
const LOCAL: &str = "From here.";
/// In millionths of a dollar, at $1 and $10 for a million tokens.
const WHOLE: i64 = (INPUT_TOKENS + 10 * OUTPUT_TOKENS) as i64;

struct Local;

#[async_trait]
impl Model for Local {
    fn info(&self) -> ModelInfo {
        ModelInfo { name: "local".into(), context: 8192, abilities: Default::default(), is_measured: true }
    }

    fn count_tokens(&self, text: &str) -> usize {
        text.len()
    }

    async fn generate(&self, _: Request, sink: Sink<'_>, _: &CancellationToken) -> Result<Completion, ModelError> {
        sink(Progress::Text(LOCAL.into()));
        Ok(Completion::new(LOCAL, Finish::Complete))
    }
}

struct Trial {
    placer: Placer,
    server: Server,
    _folder: tempfile::TempDir,
}

impl Trial {
    async fn new(provider: &str, script: &[Answer], settings: &[(&str, &str)]) -> Self {
        let (folder, server) = (tempfile::tempdir().unwrap(), server::start(script).await);
        let state = State::open(Home::at(folder.path()), Arc::new(SystemClock)).unwrap();
        let state = State { keychain: Keychain::in_memory(), ..state };
        state.keychain.set(Secret::ApiKey, "the-key").unwrap();
        let cloud = [
            ("cloud.provider", provider),
            ("cloud.url", &server.url),
            ("cloud.model", "large"),
            ("cloud.input_price", "1"),
            ("cloud.output_price", "10"),
        ];
        cloud.iter().chain(settings).for_each(|(key, value)| state.settings.set(key, value).unwrap());
        let mut placer = Placer::new(state.clone(), Net::new(state), Arc::new(Local), broadcast::Sender::new(1));
        placer.first_pause = Duration::from_millis(1);
        if script.contains(&Stall) {
            placer.cloud = placer.cloud.with_patience(Duration::from_secs(1));
        }
        Self { placer, server, _folder: folder }
    }

    async fn generate(
        &self,
        run: &str,
        request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Placed> {
        let (run, labels) = (&run.into(), &Labels::default());
        let ask = Ask { run, mode: Mode::Balanced, need: Need::Hard, prefer_local: None, labels };
        self.placer.generate(ask, request, sink, cancel).await
    }

    /// It also checks that what was streamed is what came back.
    async fn ask(&self, run: &str, request: Request) -> Result<Placed> {
        let mut shown = String::new();
        let mut sink = |progress| match progress {
            Progress::Text(text) => shown.push_str(&text),
            Progress::Restart => shown.clear(),
            _ => {}
        };
        let placed = self.generate(run, request, &mut sink, &CancellationToken::new()).await?;
        assert_eq!(shown, placed.completion.text);
        Ok(placed)
    }

    fn cost(&self, run: &str) -> i64 {
        self.placer.state.store.run_cost(&run.into()).unwrap().micros()
    }

    fn bodies(&self) -> Vec<String> {
        self.server.seen.lock().iter().map(|seen| seen.body.clone()).collect()
    }
}

fn request() -> Request {
    Request::new(vec![ChatMessage::System("Be brief.".into()), ChatMessage::User("Hello".into())], 50)
}

fn with_tool() -> Request {
    let tool = ToolOffer {
        name: "web.search".into(),
        description: "Searches".into(),
        parameters: json!({ "type": "object" }),
    };
    Request { tools: vec![tool], ..request() }
}

/// `notice` is blank where the cloud answers in the end. The ledger has `whole` counted calls and `estimated` others.
async fn check(script: &[Answer], requests: usize, notice: &str, (whole, estimated): (i64, i64)) {
    for provider in PROVIDERS {
        let trial = Trial::new(provider, script, &[]).await;
        let placed = trial.ask("run", with_tool()).await.unwrap();
        let case = format!("{provider} {script:?}: {placed:?}");
        let expected = if notice.is_empty() { (CLOUD, Placement::Cloud, 0) } else { (LOCAL, Placement::Local, 1) };
        assert_eq!((placed.completion.text.as_str(), placed.placement, placed.notices.len()), expected, "{case}");
        assert!(placed.notices.concat().contains(notice) && placed.completion.calls.is_empty(), "{case}");
        assert_eq!(trial.bodies().len(), requests, "{case}");
        let model = trial.placer.cloud.model().unwrap();
        let worst = model.price().of(model.worst_case(&with_tool())).micros();
        let bounds = estimated * INPUT_TOKENS as i64..=estimated * (worst - 1);
        assert!(bounds.contains(&(trial.cost("run") - whole * WHOLE)), "{case} cost {}", trial.cost("run"));
    }
}

#[tokio::test]
async fn refusals_cost_nothing() {
    check(&[Status(401, None, "authentication_error")], 1, "refused the API key", (0, 0)).await;
    check(&[Status(404, None, "not_found_error")], 1, "cloud.model", (0, 0)).await;
    check(&[Status(429, None, "insufficient_quota")], 1, "no credit", (0, 0)).await;
    check(&[Status(400, None, "Your credit balance is too low to access the API")], 1, "no credit", (0, 0)).await;
    check(&[Status(429, Some(3600), "rate_limit_error")], 1, "limiting", (0, 0)).await;
    check(&[Status(429, Some(0), "rate_limit_error")], 2, "", (1, 0)).await;
    check(&[Status(529, None, "overloaded_error"); 2], 3, "", (1, 0)).await;
    check(&[Status(529, None, "overloaded_error"); 3], 3, "busy or down", (0, 0)).await;
}

#[tokio::test]
async fn broken_replies_are_charged_an_estimate() {
    check(&[NoUsage], 1, "", (0, 1)).await;
    check(&[ErrorAfter200], 2, "", (1, 1)).await;
    check(&[ErrorAfter200; 3], 3, "in the middle", (0, 3)).await;
    check(&[Cut], 2, "", (1, 1)).await;
    check(&[Cut; 3], 3, "broke off", (0, 3)).await;
    check(&[Status(200, None, "")], 1, "not with a reply", (0, 1)).await;
    check(&[Stall], 1, "stopped answering", (0, 1)).await;
}

#[tokio::test]
async fn only_whole_calls_of_offered_tools_come_through() {
    let malformed = [Call("web_search", "{\"query\": "), Call("web_search", "[1]"), Call("mail_send", "{}")];
    check(&malformed, 3, "malformed tool call", (3, 0)).await;
    check(&[CallCutOff], 1, "", (1, 0)).await;
    for provider in PROVIDERS {
        let trial = Trial::new(provider, &[Call("web_search", "{\"query\": \"tides\"}")], &[]).await;
        let call = Call { tool: "web.search".into(), arguments: json!({ "query": "tides" }) };
        assert_eq!(trial.ask("run", with_tool()).await.unwrap().completion.calls, [("one".into(), call)]);
    }
}

#[tokio::test]
async fn a_call_that_is_stopped_or_abandoned_is_charged() {
    let trial = Trial::new("anthropic", &[Stall, Stall], &[]).await;
    let (stop, abandon, never) = (CancellationToken::new(), CancellationToken::new(), CancellationToken::new());
    let stopped = trial.generate("stopped", request(), &mut |_| stop.cancel(), &stop).await;
    assert_eq!(stopped.unwrap().completion.finish, Finish::Cancelled);
    let mut sink = |_| abandon.cancel();
    assert!(abandon.run_until_cancelled(trial.generate("abandoned", request(), &mut sink, &never)).await.is_none());
    assert!(trial.cost("stopped") > 0 && trial.cost("abandoned") > 0);
}

#[tokio::test]
async fn the_log_holds_exactly_what_was_sent_and_that_holds_no_secret() {
    for (provider, header) in [("anthropic", "x-api-key: the-key"), ("openai", "authorization: Bearer the-key")] {
        let trial = Trial::new(provider, &[], &[]).await;
        let told = ChatMessage::User("My wifi password is plum4tree.\nIs \"that\" safe?".into());
        assert_eq!(trial.ask("run", Request::new(vec![told], 50)).await.unwrap().placement, Placement::Cloud);
        let (seen, log) = (trial.server.seen.lock()[0].clone(), trial.placer.state.store.audit(None, 9).unwrap());
        assert!(seen.head.contains(header) && seen.body.contains("wifi") && !seen.body.contains("plum4tree"));
        assert_eq!(log[0].payload.as_ref().unwrap().detail, seen.body);
    }
}

#[tokio::test]
async fn a_field_that_the_server_refuses_is_left_out_from_then_on() {
    let trial = Trial::new("openai", &[Status(400, None, "Use max_completion_tokens instead")], &[]).await;
    for run in ["first", "second"] {
        assert_eq!(trial.ask(run, request()).await.unwrap().placement, Placement::Cloud);
    }
    let is_new = trial.bodies().into_iter().map(|body| body.contains("\"max_completion_tokens\":50"));
    assert_eq!(Vec::from_iter(is_new), [false, true, true]);
}

#[tokio::test]
async fn a_model_that_cannot_think_with_tools_keeps_the_tools() {
    let refusal = Status(400, None, "Function tools with reasoning_effort are not supported");
    let trial = Trial::new("openai", &[refusal], &[]).await;
    for request in [with_tool(), request()] {
        assert_eq!(trial.ask("run", request).await.unwrap().placement, Placement::Cloud);
    }
    let has = |body: String| (body.contains("web_search"), body.contains("\"reasoning_effort\":\"none\""));
    assert_eq!(Vec::from_iter(trial.bodies().into_iter().map(has)), [(true, false), (true, true), (false, false)]);
}

#[tokio::test]
async fn an_outage_spares_the_rest_of_its_run_only() {
    let trial = Trial::new("openai", &[Status(401, None, "")], &[]).await;
    for (run, placement, requests) in
        [("a", Placement::Local, 1), ("a", Placement::Local, 1), ("b", Placement::Cloud, 2)]
    {
        assert_eq!((trial.ask(run, request()).await.unwrap().placement, trial.bodies().len()), (placement, requests));
    }
}

#[tokio::test]
async fn what_is_turned_off_between_tries_stays_off_for_the_run() {
    for (key, value) in
        [("cloud.allow_private", "false"), ("mode", "economy"), ("local.prefer", "true"), ("cloud.model", "")]
    {
        let trial = Trial::new("openai", &[Cut], &[("cloud.allow_private", "true")]).await;
        let (run, labels, cancel) = (RunId::from("run"), Labels::private(), CancellationToken::new());
        let ask = Ask { run: &run, mode: Mode::Balanced, need: Need::Hard, prefer_local: None, labels: &labels };
        // The cut reply is taken back before the pause.
        let mut sink = |progress: Progress| {
            if progress == Progress::Restart {
                trial.placer.state.settings.set(key, value).unwrap();
            }
        };
        for _ in 0..2 {
            let placed = trial.placer.generate(ask, request(), &mut sink, &cancel).await.unwrap();
            assert_eq!((placed.placement, trial.bodies().len()), (Placement::Local, 1), "{key}");
        }
    }
}

#[tokio::test]
async fn a_run_keeps_a_mode_of_its_own_above_the_setting() {
    let trial = Trial::new("openai", &[Cut], &[("mode", "economy")]).await;
    assert_eq!(trial.ask("run", request()).await.unwrap().placement, Placement::Cloud);
}

#[tokio::test]
async fn a_long_conversation_is_shortened_for_the_local_model_with_a_notice() {
    let (question, reply) = (|n: usize| ChatMessage::User("q".repeat(n)), ChatMessage::Assistant("a".into()));
    let mut messages = request().messages;
    messages.splice(1..1, [question(4000), reply.clone(), question(3000), reply.clone()]);
    let trial = Trial::new("openai", &[], &[("budget.monthly", "0")]).await;
    assert_eq!(trial.ask("run", Request::new(messages.clone(), 50)).await.unwrap().notices[1], SHORTENED_NOTICE);
    assert_eq!(drop_oldest_turns(&mut messages, &Local), 2);
    assert_eq!(messages[1..3], [question(3000), reply]);
    assert_eq!(drop_oldest_turns(&mut vec![question(9000)], &Local), 0);
}

#[tokio::test]
async fn nothing_is_sent_past_a_cap_or_with_no_price() {
    for (setting, notice) in [
        (("budget.monthly", "0"), "budget.monthly"),
        (("budget.per_task", "0.0005"), "budget.per_task"),
        (("cloud.output_price", ""), "no known price"),
    ] {
        let trial = Trial::new("openai", &[], &[setting]).await;
        assert!(trial.ask("run", request()).await.unwrap().notices.concat().contains(notice));
        trial.placer.state.settings.set("local.enabled", "false").unwrap();
        assert!(trial.ask("run", request()).await.unwrap_err().message.contains(notice));
        assert!(trial.bodies().is_empty());
    }
}

#[tokio::test]
async fn local_only_rules_out_a_remote_model_before_there_is_a_client() {
    let trial = Trial::new("openai", &[], &[("local_only", "true")]).await;
    assert_eq!(trial.ask("run", request()).await.unwrap().placement, Placement::Cloud);
    trial.placer.state.settings.set("cloud.url", "https://cloud.invalid/v1").unwrap();
    assert!(trial.placer.cloud.model().err().unwrap().message.starts_with("Local-only is on"));
}

#[tokio::test(flavor = "multi_thread")]
async fn parallel_agents_with_retries_stay_under_the_cap_and_are_alerted_once() {
    let settings = [("budget.monthly", "0.004"), ("budget.alert_at", "0.001")];
    let trial = Arc::new(Trial::new("anthropic", &[Cut, Text, NoUsage, ErrorAfter200, Text, Cut], &settings).await);
    let agents = (0..4).map(|_| {
        let trial = trial.clone();
        tokio::spawn(async move {
            let mut notices = Vec::new();
            for _ in 0..25 {
                notices.extend(trial.ask("run", request()).await.unwrap().notices);
            }
            notices
        })
    });
    let notices = futures::future::try_join_all(agents).await.unwrap().concat();
    assert!((3000..=4000).contains(&trial.cost("run")), "{}", trial.cost("run"));
    assert_eq!(notices.iter().filter(|notice| notice.contains("has reached")).count(), 1);
}

#[tokio::test]
async fn modes_are_offered_only_above_the_threshold() {
    let trial = Trial::new("openai", &[], &[]).await;
    let offers = |mode, request: &str| trial.placer.offers(mode, Strategy::Hybrid, request, 0).unwrap();
    let long = "word ".repeat(150_000);
    assert!(offers(Mode::Performance, "Write it").is_empty() && offers(Mode::Economy, &long).is_empty());
    let [performance, balanced, economy] = offers(Mode::Balanced, &long).try_into().unwrap();
    assert!(performance.cost_usd > balanced.cost_usd && economy.cost_usd.micros() == 0);
    assert!(performance.seconds < economy.seconds);
    let with_a_book =
        || trial.placer.offers(Mode::Performance, Strategy::Single, "Sum it up", 5_000_000).unwrap().len();
    assert_eq!(with_a_book(), 0, "a file is private, so it is read locally");
    trial.placer.state.settings.set("cloud.allow_private", "true").unwrap();
    assert_eq!(with_a_book(), 3);
    trial.placer.state.settings.set("budget.confirm_above", "").unwrap();
    assert!(offers(Mode::Performance, &long).is_empty());
}
