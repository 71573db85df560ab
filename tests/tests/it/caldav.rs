//! The shared calendar, against Radicale.

use ember_guard::net::Purpose;
use ember_protocol::{Connection, Decision, ErrorCode, ListEvents, Occurrence, RunStatus, Secret, TestConnection};
use ember_tests::servers::{PASSWORD, Server, serve};
use ember_tests::{Rig, Script, TestClock};
use serde_json::json;

/// Ember, and another person's calendar program, on one calendar.
struct Shared {
    rig: Rig,
    server: Server,
}

impl Shared {
    async fn new() -> Self {
        let clock = TestClock::at("2026-03-05T10:00:00Z", chrono_tz::UTC);
        let shared =
            Self { rig: Rig::with(&Script::new(|_| ""), |options| options.clock = clock), server: Server::caldav() };
        shared.rig.set("caldav.url", &shared.address(""));
        shared.rig.set("caldav.username", "me");
        shared.rig.ember.state().keychain.set(Secret::CaldavPassword, PASSWORD).unwrap();
        shared.other("MKCALENDAR", "", "").await;
        shared.other_saves("Choir practice & tea", 18).await;
        shared
    }

    fn address(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.server.ports[0])
    }

    async fn other(&self, method: &str, name: &str, body: &str) -> String {
        let url = self.address(&format!("me/family/{name}")).parse().unwrap();
        let request =
            self.rig.context().net.client(Purpose::Configured, &url).unwrap().request(method.parse().unwrap(), url);
        let response = request.basic_auth("me", Some(PASSWORD)).body(body.to_owned()).send().await.unwrap();
        response.error_for_status().unwrap().text().await.unwrap()
    }

    async fn other_saves(&self, title: &str, hour: u32) {
        let event = format!(
            "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:other\r\nBEGIN:VEVENT\r\nUID:choir\r\nDTSTAMP:20260301T000000Z\r\n\
             DTSTART:20260306T{hour}0000Z\r\nDURATION:PT1H\r\nSUMMARY:{title}\r\nX-COLOUR:green\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
        );
        self.other("PUT", "the%20choir.ics", &event).await;
    }

    async fn shown(&self) -> Vec<Occurrence> {
        self.rig
            .ember
            .run(ListEvents { from: "2026-03-06".parse().unwrap(), to: "2026-03-07".parse().unwrap() })
            .await
            .unwrap()
    }

    async fn test(&self) -> String {
        self.rig
            .ember
            .run(TestConnection { connection: Connection::Caldav })
            .await
            .unwrap_or_else(|error| error.message)
    }
}

#[tokio::test]
async fn its_events_show_beside_the_local_ones_and_follow_the_server() {
    let shared = Shared::new().await;
    shared.rig.say("Add dentist to my calendar tomorrow at 9am").await;
    let run = shared.rig.say("What's on my calendar tomorrow?").await;
    assert!(
        run.reply.contains("Dentist")
            && run.reply.contains("practice & tea")
            && run.steps[0].report.labels.is_untrusted(),
        "{run:#?}"
    );
    assert_eq!(shared.shown().await.iter().map(|event| event.shared).collect::<Vec<_>>(), [false, true]);
    assert!(!shared.other("GET", "", "").await.contains("Dentist"));

    shared.rig.ember.state().keychain.set(Secret::CaldavPassword, "wrong").unwrap();
    let stale = shared.rig.say("What's on my calendar tomorrow?").await;
    assert!(stale.reply.contains("Choir") && stale.caveats[0].contains("didn't accept"), "{stale:#?}");
    shared.rig.ember.state().keychain.set(Secret::CaldavPassword, PASSWORD).unwrap();
    shared.other("DELETE", "the%20choir.ics", "").await;
    assert!(shared.test().await.contains("0 events"));
    shared.other_saves("Choir", 19).await;
    shared.rig.set("caldav.url", &shared.address("me/family"));
    assert!(shared.test().await.contains("1 event."));
    shared.rig.set("caldav.url", "");
    assert!(!shared.rig.say("What's on my calendar tomorrow?").await.reply.contains("Choir"));
}

#[tokio::test]
async fn each_change_takes_a_dialog_and_reaches_the_server() {
    let shared = Shared::new().await;
    let request = "Add a picnic to the shared calendar tomorrow at noon";
    assert_eq!(shared.rig.say_in("unanswered", request).await.status, RunStatus::Waiting);
    assert!(!shared.other("GET", "", "").await.contains("Picnic"));
    for (text, there, gone) in [
        (request, "SUMMARY:Picnic", "nothing"),
        ("Move choir practice to tomorrow at 8pm", "DTSTART:20260306T200000Z", "T180000Z"),
        ("Remove the picnic from my calendar", "X-COLOUR:green", "Picnic"),
    ] {
        shared.rig.shell.will(Decision::Approve);
        let (run, calendar) = (shared.rig.say(text).await, shared.other("GET", "", "").await);
        assert!(
            calendar.contains(there) && !calendar.contains(gone) && !run.actions[0].can_undo,
            "{run:#?}\n{calendar}"
        );
    }
    assert_eq!(shared.rig.shell.dialogs.lock().len(), 4);
}

#[tokio::test]
async fn the_dialog_names_who_will_be_told() {
    let shared = Shared::new().await;
    shared.rig.set("mail.address", "Me <me@example.com>");
    let guests = "ATTENDEE:mailto:me@example.com\r\nATTENDEE;CN=Ann Lee:mailto:ann@example.com\r\n\
                  ATTENDEE;EMAIL=bo@example.com:/principal/7\r\nATTENDEE;SCHEDULE-AGENT=CLIENT:mailto:cy@example.com\r\n";
    for (organizer, told) in [("me", "Ann Lee <ann@example.com>\nbo@example.com"), ("kim", "kim@example.com")] {
        let event = format!(
            "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:other\r\nBEGIN:VEVENT\r\nUID:picnic\r\nDTSTAMP:20260301T000000Z\r\n\
             DTSTART:20260306T120000Z\r\nDURATION:PT1H\r\nSUMMARY:Picnic\r\nORGANIZER:mailto:{organizer}@example.com\r\n\
             {guests}END:VEVENT\r\nEND:VCALENDAR\r\n"
        );
        shared.other("PUT", "picnic.ics", &event).await;
        shared.test().await;
        for text in ["Move the picnic to tomorrow at 3pm", "Remove the picnic from my calendar"] {
            shared.rig.shell.will(Decision::Deny);
            let run = shared.rig.say_in(&format!("{organizer} {text}"), text).await;
            let dialog = shared.rig.shell.dialogs.lock().pop().unwrap_or_else(|| panic!("{run:#?}"));
            assert!(dialog.detail.ends_with(&format!("mail about this to:\n{told}")), "{dialog:?}");
        }
    }
    shared.rig.say("Move choir practice to tomorrow at 8pm").await;
    assert!(!shared.rig.shell.dialogs.lock()[0].detail.contains("mail about this"));
}

#[tokio::test]
async fn a_conflicting_edit_is_reported_and_not_overwritten() {
    let shared = Shared::new().await;
    shared.test().await;
    let id = shared.shown().await[0].id.clone();
    for (tool, arguments, theirs) in [
        ("calendar.move", json!({ "id": id, "title": "Mine" }), "Theirs"),
        ("calendar.remove", json!({ "id": id }), "Again"),
    ] {
        shared.other_saves(theirs, 19).await;
        assert_eq!(shared.rig.call(tool, arguments).await.unwrap_err().code, ErrorCode::Conflict);
        assert!(shared.other("GET", "", "").await.contains(theirs));
        assert_eq!(shared.shown().await[0].title, theirs);
    }
}

/// Radicale refuses to store such events, so this server is an imitation.
#[tokio::test]
async fn what_cannot_be_read_is_reported_each_time() {
    let response = |href: &str, properties: String| {
        format!(
            "<response><href>{href}</href><propstat><prop>{properties}</prop><status>HTTP/1.1 200 OK</status></propstat></response>"
        )
    };
    let event = |name: &str, times: &str| {
        let ics =
            format!("BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:{name}\nSUMMARY:{name}\n{times}\nEND:VEVENT\nEND:VCALENDAR");
        response(&format!("/{name}.ics"), format!("<getetag>1</getetag><calendar-data>{ics}</calendar-data>"))
    };
    let all = [
        response("/", "<resourcetype><calendar/></resourcetype>".into()),
        event("Swim", "DTSTART:20260306T090000Z"),
        event("Choir", "DTSTART:soon"),
        event("Yoga", "DTSTART:20260306T120000Z\nRRULE:FREQ=OFTEN"),
    ];
    let reply = (axum::http::StatusCode::MULTI_STATUS, format!("<multistatus>{}</multistatus>", all.concat()));
    let address = serve(|_| axum::Router::new().fallback(move |_: String| std::future::ready(reply.clone()))).await;
    let rig = Rig::with(&Script::new(|_| ""), |_| ());
    rig.set("caldav.url", &address);
    for _ in 0..2 {
        let day = rig.call("calendar.list", json!({ "from": "2026-03-06", "to": "2026-03-07" })).await.unwrap();
        assert!(day.text.contains("Swim") && day.caveats[0].contains("2 events"), "{day:?}");
    }
    let text = rig.ember.run(TestConnection { connection: Connection::Caldav }).await.unwrap();
    assert!(text.contains("“Choir” was left out") && text.contains("“Yoga” appears once"), "{text}");
}
