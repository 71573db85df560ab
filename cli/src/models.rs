//! `ember models`, `ember bench` and `ember spend`.

use clap::builder::RangedU64ValueParser;
use clap::{Args, Subcommand};
use ember_assistant::{Assistant, Workload, size};
use ember_protocol::{
    Abilities, CancelPull, DismissBetterModel, GetBetterModel, GetSpending, ListCloudModels, ListModels, ModelEntry,
    Money, PullModel, RemoveModel, Result, Spending,
};
use serde_json::json;

use crate::output::{self, Exit, Format};
use crate::{terminal, watch};

#[derive(Subcommand)]
pub enum Models {
    /// Show the catalog
    List,
    /// Download a model and prepare it
    Pull { id: String },
    /// Print the path of a model's GGUF file
    Path { id: String },
    /// Delete a model
    Remove { id: String },
    /// Show the cloud provider's models, which tests the address and the key
    Cloud,
}

impl Models {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::List => format.print_list(&ember.run(ListModels {}).await?, "The catalog is empty.", row),
            Self::Pull { id } => {
                let id = watch::with_progress(ember, pull(ember, id)).await?;
                format.print(&json!({ "id": id, "path": ember.library().path(&id)? }), |_| format!("{id} is ready."))
            }
            Self::Path { id } => format.print(&ember.library().path(&id)?, |path| path.display().to_string()),
            Self::Remove { id } => ember.run(RemoveModel { id }).await.map(|()| Exit::Done),
            Self::Cloud => {
                format.print_list(&ember.run(ListCloudModels {}).await?, "The server has no models.", String::clone)
            }
        }
    }
}

async fn pull(ember: &Assistant, id: String) -> Result<String> {
    let mut pulling = std::pin::pin!(ember.run(PullModel { id }));
    tokio::select! {
        pulled = &mut pulling => pulled,
        _ = tokio::signal::ctrl_c() => {
            output::note("The download goes on where it stopped when you pull again.");
            ember.run(CancelPull {}).await?;
            pulling.await
        }
    }
}

/// Says so, once, if there is a better model than the one in use.
pub async fn mention_better(ember: &Assistant) {
    let Ok(Some(ModelEntry { id, name, download_bytes, .. })) = ember.run(GetBetterModel {}).await else { return };
    // What can't be remembered would be said after every reply.
    if ember.run(DismissBetterModel {}).await.is_ok() {
        output::note(format!(
            "A better model fits this computer: {name} ({} to download). To switch, run `ember models pull {id}` and \
             `ember config set model {id}`.",
            size(download_bytes)
        ));
    }
}

fn row(model: &ModelEntry) -> String {
    let marks = [
        (model.installed && model.selected, "in use"),
        (model.installed && !model.selected, "installed"),
        (model.recommended, "recommended"),
        (!model.fits, "too large"),
    ];
    let marks = Vec::from_iter(marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark)).join(", ");
    let (download, memory) = (size(model.download_bytes), size(model.memory_bytes));
    let does = abilities(model.abilities);
    format!("{:23} {download:>6} download, {memory:>6} memory  {does:19}  {marks}", model.id).trim_end().to_owned()
}

fn abilities(Abilities { reads, plans }: Abilities) -> &'static str {
    match (reads, plans) {
        (true, true) => "does errands and plans",
        (true, false) => "does errands",
        (false, true) => "plans, asks before errands",
        (false, false) => "asks before errands",
    }
}

#[derive(Args)]
pub struct Bench {
    /// Tokens that each stream reads
    #[arg(long, default_value_t = 256, value_parser = count(1 << 20))]
    prompt: usize,
    /// Tokens that each stream writes
    #[arg(long, default_value_t = 48, value_parser = count(1 << 20))]
    decode: usize,
    /// Streams in the batch
    #[arg(long, default_value_t = 4, value_parser = count(64))]
    streams: usize,
    /// Threads, in place of as many as chat uses
    #[arg(long, value_parser = count(256))]
    threads: Option<usize>,
    /// metal, avx512, avx2, i8mm, neon, portable or candle, in place of the one that chat uses
    #[arg(long)]
    device: Option<String>,
}

fn count(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

impl Bench {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let Self { prompt, decode, streams, threads, device } = self;
        let measure = async {
            ember.library().ensure_chat().await?.into_iter().for_each(output::note);
            terminal::status("Measuring");
            ember.library().bench(Workload { prompt, decode, streams, threads, device }).await
        };
        let speeds = watch::with_progress(ember, measure).await?;
        let [prefill, alone, together, rewrite] =
            [speeds.prefill, speeds.decode_alone, speeds.decode_together, speeds.rewrite]
                .map(|speed| (speed * 10.0).round() / 10.0);
        output::note(format!("{} on {}, in tokens a second:", speeds.model, speeds.device));
        let figures =
            json!({ "prefill": prefill, "decode_1": alone, format!("decode_{streams}"): together, "rewrite": rewrite });
        format.print(&figures, |_| {
            format!(
                "{prefill:7.1} reading\n{alone:7.1} writing alone\n{together:7.1} writing in a batch of {streams}\n\
                 {rewrite:7.1} writing a corrected text"
            )
        })
    }
}

/// Prints this month's cloud spending.
pub async fn spend(ember: &Assistant, format: Format) -> Result<Exit> {
    format.print(&ember.run(GetSpending {}).await?, |Spending { month_usd, limit_usd, days }| {
        let limit = limit_usd.map_or(", with no limit".into(), |limit| format!(" of {limit}"));
        let days = days.iter().filter(|day| day.usd > Money::ZERO).map(|day| format!("\n  {}  {}", day.date, day.usd));
        format!("This month: {month_usd}{limit}.{}", String::from_iter(days))
    })
}
