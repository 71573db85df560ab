//! The models on this computer, and which of them chat uses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ember_engine::Engine;
use ember_engine::speech::Transcriber;
use ember_guard::Net;
use ember_protocol::{Error, ErrorCode, Licence, ModelEntry, ModelPhase, ModelState, Result};
use ember_state::State;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::catalog::{CATALOG, Catalog, Entry};
use super::chat::Chat;
use super::finder::{Loaded, LocalFinder};
use super::guest::Guest;
use super::install::Shelf;
use super::machine::Machine;
use super::residence::Residence;
use super::worded;
use crate::{ChatMessage, Embedder, Finder, Model};

/// The local models. Cloning is cheap.
#[derive(Clone)]
pub struct Library(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub state: State,
    pub catalog: Catalog,
    pub machine: Machine,
    pub shelf: Shelf,
    pub residence: Residence,
    /// `EMBER_MODEL`, which goes over the setting.
    pub named: Mutex<Option<String>>,
    pub fixed_prompts: Mutex<Vec<Vec<ChatMessage>>>,
    /// Held for the length of a download.
    pub pulling: tokio::sync::Mutex<()>,
    cancel_pulls: Mutex<CancellationToken>,
    embedder: Mutex<Option<Arc<ember_engine::Embedder>>>,
    pub finder: Mutex<Option<Arc<Loaded>>>,
    pub transcriber: Guest<Transcriber>,
    /// A chat model that another program wants, and Ember doesn't use.
    pub second_engine: Guest<Engine>,
    published: watch::Sender<ModelState>,
}

/// The outcome of a download.
#[derive(Debug, Clone, PartialEq)]
pub struct Pulled {
    /// The model that is now ready.
    pub id: String,
    /// Why that is not the one that was asked for.
    pub notice: Option<String>,
}

/// A chat model that may or may not be on the disk.
pub(super) struct Choice<'a> {
    pub name: String,
    pub path: PathBuf,
    /// Absent for the user's own file.
    pub entry: Option<&'a Entry>,
}

impl Library {
    /// The models in `folder`. It follows `EMBER_MODEL` and `HF_ENDPOINT`, and loads nothing yet.
    pub fn new(state: State, net: Net, folder: PathBuf) -> Self {
        // The chat then goes first in every process with this data folder. One that is read-only has no locks.
        if let Ok(lock) = state.home.lock_file("urgent") {
            ember_engine::share_precedence(lock);
        }
        let variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let hub = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self::with(state, CATALOG.clone(), Machine::this(), Shelf { folder, net, hub }, variable("EMBER_MODEL"))
    }

    pub(super) fn with(state: State, catalog: Catalog, machine: Machine, shelf: Shelf, named: Option<String>) -> Self {
        let library = Self(Arc::new(Shared {
            state,
            catalog,
            machine,
            shelf,
            residence: Residence::default(),
            named: Mutex::new(named),
            fixed_prompts: Default::default(),
            pulling: Default::default(),
            cancel_pulls: Default::default(),
            embedder: Default::default(),
            finder: Default::default(),
            transcriber: Default::default(),
            second_engine: Default::default(),
            published: watch::Sender::new(ModelState { name: String::new(), phase: ModelPhase::Missing }),
        }));
        library.refresh();
        library
    }

    /// Names the fixed prompts, each as the first [`crate::Request::fixed`] messages of the requests that use it.
    /// [`Library::pull`] then has a model read them, so that no request has to.
    pub fn set_fixed_prompts(&self, prompts: Vec<Vec<ChatMessage>>) {
        *self.0.fixed_prompts.lock() = prompts;
    }

    /// The model folder.
    pub fn folder(&self) -> &Path {
        &self.0.shelf.folder
    }

    /// The chosen chat model. It loads at first use and leaves memory when idle. It never starts a download.
    pub fn chat(&self) -> Arc<dyn Model> {
        Arc::new(Chat(self.0.clone()))
    }

    /// The sentence embedder. It loads at first use, and never starts a download.
    pub fn embedder(&self) -> Arc<dyn Embedder> {
        self.0.clone()
    }

    /// The models that find passages. They load at first use, and never start a download.
    pub fn finder(&self) -> Arc<dyn Finder> {
        Arc::new(LocalFinder(self.0.clone()))
    }

    /// Whether the local chat model is turned on and installed.
    pub fn has_chat(&self) -> bool {
        self.0.state.settings.get().local.enabled && self.0.choice().is_ok_and(|choice| choice.path.is_file())
    }

    /// Whether the embedder is installed.
    pub fn has_embedder(&self) -> bool {
        self.0.shelf.has(&self.0.catalog.embedder)
    }

    /// The chat model's state as it changes, and the progress of downloads.
    pub fn state(&self) -> watch::Receiver<ModelState> {
        self.0.published.subscribe()
    }

    /// The state now, after looking at the settings and the disk again.
    pub fn refresh(&self) -> ModelState {
        self.0.refresh();
        self.0.published.borrow().clone()
    }

    /// The catalog's chat models, the best first.
    pub fn list(&self) -> Vec<ModelEntry> {
        let Shared { catalog, machine, shelf, .. } = &*self.0;
        let selected = self.0.choice().ok().and_then(|choice| choice.entry);
        let finder_bytes: u64 = self.0.missing_finder().map(Entry::download_bytes).sum();
        let describe = |entry: &Entry| ModelEntry {
            id: entry.id.clone(),
            name: entry.name.clone(),
            about: entry.about.clone(),
            download_bytes: entry.download_bytes() + if entry.abilities.reads { finder_bytes } else { 0 },
            memory_bytes: entry.memory_bytes,
            installed: shelf.has(entry),
            fits: machine.fits(entry.memory_bytes),
            recommended: catalog.recommended(*machine).id == entry.id,
            selected: selected.is_some_and(|selected| selected.id == entry.id),
            abilities: entry.abilities,
        };
        catalog.chat.iter().map(describe).collect()
    }

    /// The terms of every model in the catalog.
    pub fn licences(&self) -> Vec<Licence> {
        let licence = |entry: &Entry| Licence {
            model: entry.name.clone(),
            licence: entry.licence.clone(),
            address: format!("https://huggingface.co/{}", entry.repository),
            installed: self.0.shelf.has(entry),
        };
        self.0.catalog.all().map(licence).collect()
    }

    /// The file of an installed model.
    pub fn path(&self, id: &str) -> Result<PathBuf> {
        let entry = self.0.catalog.find(id)?;
        if !self.0.shelf.has(entry) {
            return Err(Error::not_found(not_installed(entry)));
        }
        Ok(self.0.shelf.weights(entry))
    }

    /// Downloads the embedder if it is missing.
    pub async fn ensure_embedder(&self) -> Result<()> {
        self.pull(&self.0.catalog.embedder.id).await.map(drop)
    }

    /// Downloads the models that find passages, if they are missing.
    pub async fn ensure_finder(&self) -> Result<()> {
        match self.0.missing_finder().next() {
            Some(entry) => self.pull(&entry.id).await.map(drop),
            None => Ok(()),
        }
    }

    /// Downloads the chosen chat model if it is turned on and missing. It returns the notice of a fallback.
    pub async fn ensure_chat(&self) -> Result<Option<String>> {
        if !self.0.state.settings.get().local.enabled {
            return Ok(None);
        }
        match self.0.choice()?.entry {
            Some(entry) if !self.has_files(entry) => Ok(self.pull(&entry.id).await?.notice),
            _ => Ok(None),
        }
    }

    /// Downloads and prepares a model, and the embedder that every turn needs beside it. One that does errands brings
    /// the finder too. A model that is there already only reads the fixed prompts that it lacks.
    ///
    /// If the hub refuses it or it doesn't work, a dependable one takes its place.
    pub async fn pull(&self, id: &str) -> Result<Pulled> {
        let entry = self.0.catalog.find(id)?;
        if entry.id == self.0.catalog.embedder.id && self.has_embedder() {
            return Ok(Pulled { id: entry.id.clone(), notice: None });
        }
        let cancel = self.0.cancel_pulls.lock().clone();
        let refresh = self.0.refresh_on_drop();
        let pulled = cancel.run_until_cancelled(self.set_up(entry)).await.unwrap_or(Err(Error::stopped()));
        drop(refresh);
        if let Some(error) = pulled.as_ref().err().filter(|error| error.code != ErrorCode::Stopped) {
            self.0.publish(&entry.name, ModelPhase::Failed { message: error.message.clone() });
        }
        pulled
    }

    /// Stops the downloads of this process, and keeps their parts.
    pub fn cancel_pull(&self) {
        std::mem::take(&mut *self.0.cancel_pulls.lock()).cancel();
    }

    /// Drops the prompts that the loaded model keeps for reuse, so that no later request starts from them.
    pub fn forget_prompts(&self) {
        self.0.residence.clear_cache();
    }

    /// Deletes a model's files.
    pub async fn remove(&self, id: &str) -> Result<()> {
        let (shared, entry) = (self.0.clone(), self.0.catalog.find(id)?.clone());
        super::blocking(move |_| {
            shared.shelf.remove(&entry)?;
            shared.unload_if_unwanted();
            shared.refresh();
            Ok(())
        })
        .await
    }

    fn has_files(&self, entry: &Entry) -> bool {
        self.0.shelf.has(entry) && self.has_embedder()
    }

    async fn set_up(&self, entry: &Entry) -> Result<Pulled> {
        let _turn = self.0.pulling.lock().await;
        if self.0.catalog.finder.iter().any(|part| part.id == entry.id) {
            return self.install_finder().await.map(|()| Pulled { id: entry.id.clone(), notice: None });
        }
        if self.0.catalog.speech.iter().any(|speech| speech.id == entry.id) {
            return self.install(entry).await.map(|()| Pulled { id: entry.id.clone(), notice: None });
        }
        let mut pulled = self.install_or_fall_back(entry).await?;
        let ready = self.0.catalog.find(&pulled.id)?;
        if ready.abilities.reads
            && let Err(error) = self.install_finder().await
        {
            let before = pulled.notice.map_or(String::new(), |notice| notice + " ");
            pulled.notice = Some(format!("{before}For now, documents are searched by their words alone. {error}"));
        }
        if self.0.catalog.can_chat(ready) {
            let (shared, weights) = (self.0.clone(), self.0.shelf.weights(ready));
            super::blocking(move |cancel| shared.try_rivals(&weights, cancel)).await?;
        }
        self.0.prepare_prompts(ready).await?;
        Ok(pulled)
    }

    async fn install_finder(&self) -> Result<()> {
        for part in &self.0.catalog.finder {
            self.install(part).await?;
        }
        Ok(())
    }

    async fn install_or_fall_back(&self, entry: &Entry) -> Result<Pulled> {
        self.install(&self.0.catalog.embedder).await?;
        let Err(error) = self.install(entry).await else { return Ok(Pulled { id: entry.id.clone(), notice: None }) };
        let is_the_models_fault = matches!(error.code, ErrorCode::Refused | ErrorCode::Damaged);
        let Some(fallback) = self.0.catalog.fallback_for(entry, self.0.machine).filter(|_| is_the_models_fault) else {
            return Err(error);
        };
        self.install(fallback).await?;
        if let Some(named) = self.0.named.lock().as_mut().filter(|named| named.eq_ignore_ascii_case(&entry.id)) {
            named.clone_from(&fallback.id);
        }
        if self.0.state.settings.get().model.eq_ignore_ascii_case(&entry.id) {
            self.0.state.settings.set("model", &fallback.id)?;
        }
        let notice = format!("{} couldn't be set up, so {} takes its place. {error}", entry.name, fallback.name);
        Ok(Pulled { id: fallback.id.clone(), notice: Some(notice) })
    }

    async fn install(&self, entry: &Entry) -> Result<()> {
        if self.0.shelf.has(entry) {
            return Ok(());
        }
        self.0.machine.admit(&entry.name, entry.memory_bytes)?;
        let (shared, name) = (self.0.clone(), entry.name.clone());
        // Work that was stopped may report once more before it notices.
        let report = move |phase| {
            if shared.pulling.try_lock().is_err() {
                shared.publish(&name, phase);
            }
        };
        self.0.shelf.install(entry, Arc::new(report)).await
    }
}

impl Shared {
    /// What the user named, or else the best installed model that fits, or else the recommended one.
    pub fn choice(&self) -> Result<Choice<'_>> {
        let named = self.named.lock().clone().unwrap_or_else(|| self.state.settings.get().model.clone());
        let entry = match named.trim() {
            "" => {
                let usable = |entry: &&Entry| self.machine.fits(entry.memory_bytes) && self.shelf.has(entry);
                self.catalog.chat.iter().find(usable).unwrap_or_else(|| self.catalog.recommended(self.machine))
            }
            named if named.contains(std::path::is_separator) || named.to_lowercase().ends_with(".gguf") => {
                let in_home = named.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
                let path = in_home.unwrap_or_else(|| named.into());
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                return Ok(Choice { name, path, entry: None });
            }
            named => self.catalog.find(named)?,
        };
        if !self.catalog.can_chat(entry) {
            return Err(Error::bad_input(format!(
                "{} can't chat. `ember models list` shows those that can.",
                entry.id
            )));
        }
        Ok(self.choice_of(entry))
    }

    pub fn missing_finder(&self) -> impl Iterator<Item = &Entry> {
        self.catalog.finder.iter().filter(|entry| !self.shelf.has(entry))
    }

    pub fn choice_of<'a>(&self, entry: &'a Entry) -> Choice<'a> {
        Choice { name: entry.name.clone(), path: self.shelf.weights(entry), entry: Some(entry) }
    }

    /// [`Shared::choice`], if it is on the disk.
    pub fn installed_choice(&self) -> Result<Choice<'_>> {
        match self.choice()? {
            choice if choice.path.is_file() => Ok(choice),
            Choice { entry: Some(entry), .. } => Err(Error::unavailable(not_installed(entry))),
            Choice { path, .. } => Err(Error::not_found(format!(
                "There is no model file at {}. Name a GGUF file, or a model from `ember models list`.",
                path.display()
            ))),
        }
    }

    pub fn publish(&self, name: &str, phase: ModelPhase) {
        let state = ModelState { name: name.to_owned(), phase };
        self.published.send_if_modified(|published| std::mem::replace(published, state.clone()) != state);
    }

    /// Publishes the state at rest. A download or a load in progress publishes its own.
    pub fn refresh(&self) {
        if self.pulling.try_lock().is_err() || self.residence.is_loading() {
            return;
        }
        let name = self.choice().map(|choice| choice.name).unwrap_or_default();
        let phase = match self.installed_choice() {
            _ if !self.state.settings.get().local.enabled => ModelPhase::Off,
            Ok(choice) if self.residence.engine(&choice.path).is_some() => ModelPhase::Ready,
            Ok(_) => ModelPhase::Asleep,
            Err(error) if error.code == ErrorCode::Unavailable => ModelPhase::Missing,
            Err(error) => ModelPhase::Failed { message: error.message },
        };
        self.publish(&name, phase);
    }

    /// Leaves no passing state behind, even when a future is dropped.
    pub fn refresh_on_drop(&self) -> impl Drop + '_ {
        struct Refresh<'a>(&'a Shared);
        impl Drop for Refresh<'_> {
            fn drop(&mut self) {
                self.0.refresh();
            }
        }
        Refresh(self)
    }
}

impl Embedder for Shared {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.loaded_embedder()?.embed(texts).map_err(worded)
    }
}

impl Shared {
    pub fn loaded_embedder(&self) -> Result<Arc<ember_engine::Embedder>> {
        let entry = &self.catalog.embedder;
        Ok(match &mut *self.embedder.lock() {
            Some(loaded) => loaded.clone(),
            None if !self.shelf.has(entry) => return Err(Error::unavailable(not_installed(entry))),
            empty => {
                let loaded = ember_engine::Embedder::load(&self.shelf.folder.join(&entry.id));
                empty.insert(Arc::new(loaded.map_err(|error| with_repair(worded(error), entry))?)).clone()
            }
        })
    }
}

/// Adds the way out to the news that an installed model is damaged.
pub(super) fn with_repair(error: Error, Entry { id, .. }: &Entry) -> Error {
    match error.code {
        ErrorCode::Damaged | ErrorCode::NotFound => {
            Error::damaged(format!("{error} Run `ember models remove {id}` and `ember models pull {id}`."))
        }
        _ => error,
    }
}

pub(super) fn not_installed(Entry { name, id, .. }: &Entry) -> String {
    format!("{name} isn't downloaded yet. Download it in Settings, or run `ember models pull {id}`.")
}
