//! MCP, against the reference servers.

use ember_protocol::{AddMcpServers, Decision, Effect, ListMcpTools, RemoveMcpServer, RunStatus, SetMcpEffect};
use ember_tests::servers::{Server, mcp_program};
use ember_tests::{Ember, Rig, Script};
use ember_tools::Mcp;
use serde_json::{Value, json};

/// Adds a server as the user would, and returns a client of its own for it.
pub async fn add(rig: &Rig, name: &str, server: Value) -> Mcp {
    rig.shell.will(Decision::Approve);
    rig.ember.run(AddMcpServers { json: json!({ "mcpServers": { name: server } }).to_string() }).await.unwrap();
    rig.shell.dialogs.lock().clear();
    Mcp::new(rig.ember.state().clone(), rig.context().net)
}

/// Adds a server whose one tool has a schema with rules that no model can be held to.
pub async fn add_schemas_server(rig: &Rig) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/servers/schemas.py");
    add(rig, "tables", json!({ "command": "python3", "args": [script] })).await;
    rig.ember.run(ListMcpTools { server: "tables".into() }).await.unwrap();
}

/// A plan in which a model fills in that tool's arguments.
pub fn booking() -> Value {
    let (task, constraints) =
        (json!({ "kind": "act", "tool": "mcp.tables.book" }), json!({ "toolsAllowed": ["mcp.tables.book"] }));
    json!([{ "id": "book", "description": "Book the snug for two, for Kim", "task": task, "constraints": constraints }])
}

async fn call(rig: &Rig, mcp: &Mcp, tool: &str, arguments: Value) -> Result<String, String> {
    mcp.list(tool.split('.').nth(1).unwrap()).await.map_err(|error| error.message)?;
    rig.call_among(&mcp.tools().await, tool, arguments).await.map(|outcome| outcome.text).map_err(|error| error.message)
}

#[tokio::test]
async fn a_tool_is_irreversible_until_the_user_says_otherwise() {
    let script = Script::new(|_| r#"{"a": 2, "b": 40}"#);
    let rig = Rig::new(&script);
    let pasted = json!({ "demo": { "command": mcp_program("everything") } });
    assert!(rig.ember.run(AddMcpServers { json: pasted.to_string() }).await.is_err(), "nobody approved it");
    assert!(rig.ember.state().settings.get().mcp.is_empty());
    add(&rig, "demo", pasted["demo"].clone()).await;
    let tools = rig.ember.run(ListMcpTools { server: "demo".into() }).await.unwrap();
    let sum = tools.iter().find(|tool| tool.name == "get-sum").unwrap();
    assert_eq!((sum.effect, sum.suggested), (Effect::Irreversible, Some(Effect::Read)));

    let request = "Use the get-sum tool on 2 and 40";
    assert_eq!(rig.say_in("first", request).await.status, RunStatus::Waiting);
    assert!(script.prompts()[0].contains("get-sum") && !script.prompts()[0].contains("get-env"));
    let lower = SetMcpEffect { server: "demo".into(), tool: "get-sum".into(), effect: Effect::Read };
    assert!(rig.ember.run(lower.clone()).await.is_err(), "nobody approved it");
    rig.shell.will(Decision::Approve);
    rig.ember.run(lower).await.unwrap();
    let run = rig.say_in("second", request).await;
    assert!(run.reply.contains("42") && run.steps[0].report.labels.is_untrusted(), "{run:#?}");
    let wrong = json!({ "tool": "mcp.demo.get-sum", "arguments": { "a": "two", "b": 40 } });
    let step = json!({ "id": "sum", "description": "Add", "task": { "kind": "call", "call": wrong }, "constraints": { "toolsAllowed": [wrong["tool"]] } });
    let failed = rig.run_plan(json!([step])).await;
    assert!(failed.status == RunStatus::Failed && failed.steps[0].report.labels.is_untrusted(), "{failed:#?}");
    rig.ember.run(RemoveMcpServer { server: "demo".into() }).await.unwrap();
    assert!(rig.ember.state().settings.get().mcp.is_empty());
}

#[tokio::test]
async fn a_child_gets_the_usual_environment_and_its_own_which_stays_out_of_the_settings() {
    let rig = Rig::new(&Script::new(|_| ""));
    let mcp = add(&rig, "demo", json!({ "command": mcp_program("everything"), "env": { "GIVEN": "plum-jam" } })).await;
    let environment: Value =
        serde_json::from_str(&call(&rig, &mcp, "mcp.demo.get-env", json!({})).await.unwrap()).unwrap();
    let mut names: Vec<&String> = environment.as_object().unwrap().keys().collect();
    names.sort();
    let mut expected = vec!["GIVEN", "HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
    expected.retain(|name| *name == "GIVEN" || std::env::var_os(name).is_some());
    assert_eq!(names, expected);
    assert_eq!([&environment["GIVEN"], &environment["HOME"]], ["plum-jam", &std::env::var("HOME").unwrap()]);
    assert!(!std::fs::read_to_string(rig.ember.state().home.settings()).unwrap().contains("plum-jam"));
}

#[tokio::test]
async fn real_model_fills_in_a_schema_with_rules_that_no_grammar_has() {
    let rig = Rig::with(&Script::new(|_| ""), |options| options.local_model = None);
    rig.set("model", "smollm2-135m");
    rig.ember.library().pull("smollm2-135m").await.unwrap();
    add_schemas_server(&rig).await;
    let run = rig.run_plan(booking()).await;
    assert_eq!(run.status, RunStatus::Waiting, "{run:#?}");
    assert!((1..9).contains(&run.actions[0].arguments["seats"].as_u64().unwrap()));
}

#[tokio::test]
async fn a_command_is_found_with_a_bare_path() {
    let mut ember = Ember::default();
    let programs = ember.folder().join(".local/bin");
    std::fs::create_dir_all(&programs).unwrap();
    let node = std::process::Command::new("node").args(["-p", "process.execPath"]).output().unwrap().stdout;
    std::os::unix::fs::symlink(String::from_utf8(node).unwrap().trim(), programs.join("node")).unwrap();
    std::os::unix::fs::symlink(mcp_program("everything"), programs.join("a-server")).unwrap();
    ember.environment.extend([("PATH", String::new()), ("HOME", ember.folder().display().to_string())]);
    ember.set("mcp", r#"{"demo": {"command": "a-server"}}"#).await;
    assert!(ember.json(&["test", "mcp", "demo"]).await.as_str().unwrap().contains("answered"));
}

#[tokio::test]
async fn streamable_http_works_and_survives_its_server_going_away() {
    let (rig, server) = (Rig::new(&Script::new(|_| "")), Server::mcp());
    let url = format!("http://127.0.0.1:{}/mcp", server.ports[0]);
    let mcp = add(&rig, "far", json!({ "type": "http", "url": url, "headers": { "Authorization": "Bearer x" } })).await;
    assert_eq!(call(&rig, &mcp, "mcp.far.echo", json!({ "message": "hé" })).await.unwrap(), "Echo: hé");
    assert!(call(&rig, &mcp, "mcp.far.echo", json!({})).await.unwrap_err().contains("needs a value for message"));
    assert!(call(&rig, &mcp, "mcp.far.echo", json!({ "message": 1 })).await.unwrap_err().contains("failed"));
    drop(server);
    assert!(call(&rig, &mcp, "mcp.far.echo", json!({ "message": "hé" })).await.unwrap_err().contains("MCP server far"));
}

#[tokio::test]
async fn a_hung_or_crashed_server_costs_only_its_own_call() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (folder, process) = (rig.grant_folder(), rig.folder.path().join("process"));
    std::fs::write(folder.join("a.txt"), "plum").unwrap();
    let start = format!("echo $$ > '{}'; exec '{}'", process.display(), mcp_program("everything").display());
    add(&rig, "demo", json!({ "command": "sh", "args": ["-c", start] })).await;
    add(&rig, "files", json!({ "command": mcp_program("filesystem"), "args": [folder] })).await;
    add(&rig, "missing", json!({ "command": "no-such-program" })).await;
    let mcp = add(&rig, "broken", json!({ "command": "sh", "args": ["-c", "echo Error: no licence >&2"] })).await;
    assert!(mcp.list("missing").await.unwrap_err().message.contains("no program named no-such-program"));
    assert!(mcp.list("broken").await.unwrap_err().message.contains("no licence"));

    let slow = || call(&rig, &mcp, "mcp.demo.trigger-long-running-operation", json!({ "duration": 600, "steps": 1 }));
    let echo = || call(&rig, &mcp, "mcp.demo.echo", json!({ "message": "back" }));
    let crash = async {
        assert_eq!(
            call(&rig, &mcp, "mcp.files.read_text_file", json!({ "path": folder.join("a.txt") })).await.unwrap(),
            "plum"
        );
        let is_called =
            |entry: &ember_protocol::AuditEntry| entry.payload.iter().any(|sent| sent.summary.contains("long-running"));
        while !rig.ember.state().store.audit(None, 10).unwrap().iter().any(is_called) {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        let kill = format!("kill -9 {}", std::fs::read_to_string(&process).unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    };
    assert!(tokio::join!(slow(), crash).0.unwrap_err().contains("stopped answering"));
    assert_eq!(echo().await.unwrap(), "Echo: back");
    rig.set("mcp.demo.timeout_seconds", "2");
    assert!(slow().await.unwrap_err().contains("within 2 seconds"));
    rig.set("mcp.demo.timeout_seconds", "60");
    assert_eq!(echo().await.unwrap(), "Echo: back");
}
