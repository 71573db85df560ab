use std::collections::VecDeque;
use std::path::Path;

use async_trait::async_trait;

use ember_models::{Library, Model, Request};
use ember_protocol::Error;
use parking_lot::Mutex;
use proptest::prelude::*;

use super::*;
use crate::prompt::fixed::{MEASURE, QUERY};
use crate::resolve::desk::Desk;
use crate::{Earlier, Halt, Resolved};

/// A model that writes given queries, or a real one. Either way, what it wrote is kept.
#[derive(Default)]
struct Writer {
    model: Option<Arc<dyn Model>>,
    given: Mutex<VecDeque<String>>,
    is_whole: bool,
    written: Mutex<Vec<String>>,
}

#[async_trait]
impl Host for Writer {
    fn reads_well(&self) -> bool {
        true
    }

    fn may_see_private(&self) -> bool {
        true
    }

    async fn generate(&self, request: Request, labels: &Labels) -> Result<String> {
        let is_query = [&QUERY, &MEASURE].iter().any(|prompt| request.messages.starts_with(prompt.messages()));
        assert_eq!(labels.private && labels.is_untrusted(), is_query);
        let text = match &self.model {
            Some(model) => model.generate(request, &mut |_| {}, &Default::default()).await.unwrap().text,
            None if !is_query && !request.messages.starts_with(LEANS.messages()) => {
                self.given.lock().pop_front().unwrap_or_default()
            }
            None if !is_query => return Ok(if self.is_whole { "complete" } else { "fragment" }.into()),
            None => self.given.lock().pop_front().unwrap_or_default(),
        };
        self.written.lock().push(text.clone());
        Ok(text)
    }

    async fn look(&self, _: &Resolved) -> Result<Option<(String, Labels)>> {
        Ok(None)
    }

    async fn offer(&self, _: &Call) -> Result<String> {
        Err(Error::failed("A query changes nothing."))
    }

    async fn remember(&self, _: &str) -> Result<Resolved, Halt> {
        Err(Error::failed("A query changes nothing.").into())
    }

    async fn forget(&self, _: &str) -> Result<Resolved, Halt> {
        Err(Error::failed("A query changes nothing.").into())
    }

    async fn recalls(&self, _: &str) -> bool {
        false
    }
}

/// A user with one file at a time.
struct Asker {
    desk: Desk,
    writer: Writer,
    file: PathBuf,
    earlier: Option<Earlier>,
}

impl Asker {
    fn new() -> Self {
        let desk = Desk::with(&[]);
        desk.set("profile.date_order", "auto");
        Self { desk, writer: Writer::default(), file: PathBuf::new(), earlier: None }
    }

    fn save(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        self.file = self.desk.path.join(name);
        std::fs::write(&self.file, bytes).unwrap();
    }

    /// The reply on one line, which is empty if no query came of the question.
    async fn ask(&mut self, question: &str, is_follow_up: bool, queries: &[&str]) -> String {
        *self.writer.given.lock() = queries.iter().map(|query| (*query).to_owned()).collect();
        let earlier = self.earlier.take().filter(|_| is_follow_up);
        let turn = Turn { has_attachments: !is_follow_up, earlier, ..Turn::alone(question) };
        self.desk.speak(turn.language());
        self.desk.scene.cx.attachments = Vec::from_iter(turn.has_attachments.then(|| self.file.clone()));
        let work = Some((Work::Reply, question.to_owned()));
        let decision = Decision { request: question.into(), work, language: turn.language(), ..Decision::default() };
        let decision = refined(decision, &turn, &self.desk.scene, &self.writer).await.unwrap();
        let tools = Vec::from_iter(decision.tool);
        self.earlier = Some(Earlier { said: question.into(), tools, ..Earlier::default() });
        let [Task::Call { call, .. }] = &decision.tasks[..] else { return String::new() };
        self.desk.run(call.clone()).await.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    async fn total(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        self.save(name, bytes);
        self.ask("What's the total?", false, &["sum(Amount)"]).await
    }

    /// Plays `cases.txt`, or every so many of its questions, and gives the number asked and what went wrong.
    async fn play(&mut self, step: usize, offset: usize) -> (usize, Vec<String>) {
        let (mut asked, mut faults, mut seen) = (0, Vec::new(), 0);
        for block in include_str!("cases.txt").split("\n@ ").skip(1) {
            let name = block.lines().next().unwrap();
            let content: Vec<&str> = block.lines().filter_map(|line| Some(line.strip_prefix('|')?.trim())).collect();
            let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/samples").join(name);
            self.save(
                name,
                if content.is_empty() { std::fs::read(sample).unwrap() } else { content.join("\n").into() },
            );
            let lines: Vec<(&str, &str)> = block.lines().filter_map(|line| line.split_once(' ')).collect();
            for case in lines.chunk_by(|_, (mark, _)| "=<!".contains(mark)).filter(|case| ">+".contains(case[0].0)) {
                let (mark, question) = case[0];
                seen += usize::from(mark == ">");
                if seen % step != offset {
                    continue;
                }
                let marked =
                    |wanted| Vec::from_iter(case.iter().filter(|(mark, _)| *mark == wanted).map(|(_, text)| *text));
                let reply = self.ask(question, mark == "+", &marked("=")).await;
                let written = std::mem::take(&mut *self.writer.written.lock());
                let is_right = match (marked("<").first(), &self.writer.model) {
                    (None, _) => reply.is_empty(),
                    (Some(pattern), None) => holds(&reply, pattern.split('…')),
                    // Another query may give the same figures in other words.
                    (Some(pattern), Some(_)) if pattern.contains("**") => {
                        bold(pattern).all(|figure| bold(&reply).any(|shown| shown == figure))
                    }
                    (Some(pattern), Some(_)) => holds(&reply, pattern.split('…')),
                };
                asked += 1;
                println!("{question} {written:?}");
                if !is_right || marked("!").iter().any(|text| reply.contains(text)) {
                    faults.push(format!("{name}: {question}\n  {written:?}\n  {reply}"));
                }
            }
        }
        (asked, faults)
    }
}

fn bold(text: &str) -> impl Iterator<Item = &str> {
    text.split("**").skip(1).step_by(2)
}

/// Whether a text has some parts in order.
fn holds<'a>(text: &str, mut parts: impl Iterator<Item = &'a str>) -> bool {
    parts.try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[tokio::test]
async fn the_cases_come_out_right_from_their_queries() {
    let (asked, faults) = Asker::new().play(1, 0).await;
    assert!(asked > 80 && faults.is_empty(), "{}", faults.join("\n"));
}

/// `EMBER_CASES=1/4` asks every fourth question, from the first.
#[tokio::test]
#[ignore = "takes minutes, on the model that EMBER_MODEL names"]
async fn real_model_writes_the_cases_queries() {
    let mut asker = Asker::new();
    let cx = &asker.desk.scene.cx;
    let library = Library::new(cx.state.clone(), cx.net.clone(), ember_state::Home::models_from_environment().unwrap());
    asker.writer.model = Some(library.chat());
    let part = std::env::var("EMBER_CASES").unwrap_or_else(|_| "0/1".into());
    let (offset, step) = part.split_once('/').unwrap();
    let (asked, faults) = asker.play(step.parse().unwrap(), offset.parse().unwrap()).await;
    println!("{}\n{} of {asked} right", faults.join("\n"), asked - faults.len());
    assert!(faults.len() * 5 <= asked);
}

#[tokio::test]
async fn a_query_with_what_the_question_lacks_is_not_run() {
    let mut asker = Asker::new();
    asker.save("a.csv", "Date,Shop,Amount\n2026-01-05,Nord,12\n");
    for query in [
        "sum(Amount) where Amount > 50",
        "sum(Amount) where Date = March",
        "sum(Amount) where Date = last year",
        "sum(Price)",
        "sum(spent)",
        "sum(Amount); DROP TABLE runs",
        "It is 12.",
    ] {
        assert_eq!(asker.ask("Total of those over 5?", false, &[query]).await, "", "{query}");
    }
}

#[tokio::test]
async fn a_question_that_stands_by_itself_keeps_no_condition_of_the_last() {
    for (is_whole, is_answered) in [(false, true), (true, false)] {
        let mut asker = Asker::new();
        asker.save("a.csv", "Date,Shop,Amount\n2026-01-05,Nord,12\n2026-02-05,Nord,30\n");
        let in_january = ["sum(Amount) where Date = January"];
        assert!(asker.ask("Total for January?", false, &in_january).await.contains("**12**"));
        asker.writer.is_whole = is_whole;
        assert_eq!(asker.ask("What is the total amount?", true, &in_january).await.contains("**12**"), is_answered);
    }
}

#[tokio::test]
async fn a_misread_question_gets_its_figure_and_an_errand_stays_one() {
    let mut asker = Asker::new();
    asker.save("a.csv", "Item,Amount\nTea,12\n");
    asker.desk.scene.cx.attachments = vec![asker.file.clone()];
    let call =
        |tool| Task::Call { call: Call::new(tool, &()), labels: None, blank: None, language: Default::default() };
    let which_list = || Task::Ask { question: Box::default() };
    for (said, task, query, is_figure) in [
        ("What does it come to?", which_list(), "sum(Amount)", true),
        ("What does it come to?", call(ToolName::ListsAdd), "sum(Amount)", true),
        ("How many are there?", call(ToolName::WebSearch), "count()", true),
        ("Can you put these on a list?", which_list(), "list(Item)", false),
        ("Can you mail Kim the sum?", call(ToolName::MailSend), "sum(Amount)", false),
    ] {
        *asker.writer.given.lock() = [query.to_owned()].into();
        let turn = Turn { has_attachments: true, ..Turn::alone(said) };
        let decision = Decision { request: said.into(), tasks: vec![task.clone()], ..Decision::default() };
        let decision = refined(decision, &turn, &asker.desk.scene, &asker.writer).await.unwrap();
        assert_eq!(decision.tasks != [task], is_figure, "{said}");
    }
}

#[tokio::test]
async fn a_table_adds_up_however_it_was_saved() {
    let plain = "Date,Shop,Amount\n2026-01-05,Café Nord,12.50\n2026-01-20,Rail,\"1,200.00\"\n2026-02-14,Deli,7.25\n";
    let european = "Date;Shop;Amount\n05.01.2026;Café Nord;12,50\n20.01.2026;Rail;1.200,00\n14.02.2026;Deli;7,25\n";
    let page = format!("<table><tr><td>{}</table>", european.trim().replace(';', "<td>").replace('\n', "<tr><td>"));
    let mut asker = Asker::new();
    for (name, bytes) in [
        ("plain.csv", plain.into()),
        ("windows.csv", format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes()),
        (
            "wide.tsv",
            format!("\u{feff}{}", european.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        ("latin.csv", european.chars().map(|c| c as u8).collect()),
        ("pasted.csv", format!("```csv\n{}```\n", plain.replace("Rail", "R\0\x1b[32mail")).into_bytes()),
        ("declared.csv", format!("sep=;\n{european}").into_bytes()),
        ("spaced.csv", plain.replace('\n', "\n\n").into_bytes()),
        (
            "framed.csv",
            format!("Spending, by shop\nExported:;today\n;;\n{european}\nTotal;;1.219,75\nPrinted at noon\n").into(),
        ),
        ("page.xls", page.into_bytes()),
        ("tabs.xls", european.replace(';', "\t").into_bytes()),
    ] {
        let reply = asker.total(name, bytes).await;
        assert!(holds(&reply, ["**1,219.75**", "3 rows"].into_iter()), "{name}: {reply}");
    }
}

#[tokio::test]
async fn only_a_row_of_sums_is_left_out() {
    let mut asker = Asker::new();
    for (rows, total) in [
        ("Tea,10\nRent,500\nTotal spent,510", "**510**"),
        ("Tea,10\nRent,500\n,510", "**510**"),
        ("Total,510\nTea,10\nRent,500", "**510**"),
        ("Tea,10\nJam,5\nFood total,15\nRent,500\nHome total,500\nTotal for May,515", "**515**"),
        ("Tea,10\nRent,500\nTotal Fitness,30", "**540**"),
        ("Tea,10\nRent,500\n,30", "**540**"),
        ("Tea,10\nJam,5\nCake,15", "**30**"),
        ("Tea,10\nTax,5\nMax,20", "**35**"),
        ("Tea,10\nJam,20\nAverage,15", "**30**"),
        ("Tea,10\nJam,20\nSubtotal,30\nTax,3\nTotal,33", "**33**"),
    ] {
        let reply = asker.total("a.csv", format!("Item,Amount\n{rows}\n")).await;
        assert!(reply.contains(total), "{rows}: {reply}");
    }
}

#[test]
fn the_prompts_examples_are_queries_that_their_questions_allow() {
    let (now, mut outline, mut checked) = (Desk::with(&[]).scene.now, None, 0);
    for example in QUERY.messages()[1..].chunks(2) {
        let (mut lines, answer) = (example[0].text().lines(), example[1].text());
        let question = lines.next_back().unwrap().strip_prefix("Q: ").unwrap();
        for columns in lines.filter_map(|line| line.strip_prefix("Columns: ")) {
            let heading = |(name, holds): (&str, &str)| {
                let kinds = [("date", tables::Kind::Date), ("number", tables::Kind::Number)];
                let kind =
                    kinds.into_iter().find(|(word, _)| *word == holds).map_or(tables::Kind::Text, |(_, kind)| kind);
                tables::Heading::new(name, kind)
            };
            let columns = columns.split("; ").filter_map(|column| column.split_once(": ")).map(heading).collect();
            outline = Some(Outline { table: 0, named_place: None, columns });
        }
        let terms = Terms::new(question, outline.iter(), None, &now);
        let query = notation::parse(answer, &terms);
        assert_eq!(query.as_ref().map_or(notation::NONE.into(), notation::written), answer);
        checked += usize::from(query.is_some_and(|query| terms.unused(&query).is_empty()));
    }
    assert!(checked > 12);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn sums_are_exact_and_a_total_row_adds_nothing(tables in prop::collection::vec(prop::collection::vec(1..9_000_000_000_000_u64, 2..40), 10)) {
        let (runtime, mut asker) = (tokio::runtime::Runtime::new().unwrap(), Asker::new());
        let money = |cents: u64| format!("{}.{:02}", cents / 100, cents % 100);
        for cents in tables {
            let rows: String = cents.iter().map(|&cents| format!("thing,{}\n", money(cents))).collect();
            let total = money(cents.iter().sum());
            let reply = runtime.block_on(asker.total("a.csv", format!("Item,Amount\n{rows}All in total,{total}\n")));
            prop_assert!(reply.replace(',', "").contains(&format!("**{total}**")), "{}", reply);
        }
    }

    #[test]
    fn any_table_gets_an_answer_or_none(bodies in prop::collection::vec("((a|Total|VAT|-1|2\\.5|1,2|€3|5 CR|1/2/26|\"|)[,,\n]){0,30}", 25)) {
        let (runtime, mut asker) = (tokio::runtime::Runtime::new().unwrap(), Asker::new());
        for body in bodies {
            asker.save("a.csv", format!("Date,Item,Amount\n{body}"));
            for query in ["median(Amount) by Item top 2", "max(spent)", "share(net) where Item = \"a\"", "first()", "count() by week"] {
                let reply = runtime.block_on(asker.ask("Well?", false, &[query]));
                prop_assert!(reply.is_empty() || reply.contains("a.csv"), "{}", reply);
            }
        }
    }
}
