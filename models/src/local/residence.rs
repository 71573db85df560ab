//! Brings the chat model into memory when it is needed, and takes it out when it is idle.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use ember_engine::{Device, Engine, ModelInfo, Options};
use ember_protocol::{Error, ModelPhase, Result};
use parking_lot::Mutex;

use super::library::{Choice, Shared, with_repair};
use super::{blocking, devices, worded};

const IDLE_CHECK: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(super) struct Residence {
    loaded: Mutex<Option<Loaded>>,
    /// Held while a model loads, so that parallel agents share one copy.
    loading: tokio::sync::Mutex<()>,
    /// The last file that was looked at.
    inspected: Mutex<Option<(PathBuf, ModelInfo)>>,
}

struct Loaded {
    path: PathBuf,
    engine: Arc<Engine>,
    /// Seconds since the epoch, by Ember's clock.
    last_used: i64,
}

impl Residence {
    /// The engine, if this file is what it has loaded.
    pub fn engine(&self, path: &Path) -> Option<Arc<Engine>> {
        self.loaded.lock().as_ref().filter(|loaded| loaded.path == path).map(|loaded| loaded.engine.clone())
    }

    pub fn clear_cache(&self) {
        if let Some(loaded) = &*self.loaded.lock() {
            loaded.engine.clear_cache();
        }
    }

    /// Takes the model out of memory, unless it is in use.
    pub fn make_room(&self) {
        self.loaded.lock().take_if(|loaded| Arc::strong_count(&loaded.engine) == 1);
    }

    pub fn is_loading(&self) -> bool {
        self.loading.try_lock().is_err()
    }
}

impl Shared {
    /// The context that a model gets here. One that is too large, damaged or of an unknown kind is refused.
    pub fn context(&self, choice: &Choice) -> Result<usize> {
        self.machine.context_for(&choice.name, &self.inspect(choice)?)
    }

    pub fn inspect(&self, choice: &Choice) -> Result<ModelInfo> {
        if let Some((_, info)) = self.residence.inspected.lock().as_ref().filter(|(path, _)| *path == choice.path) {
            return Ok(info.clone());
        }
        let mut info = ember_engine::inspect(&choice.path).map_err(worded)?;
        if Device::Metal.is_present() {
            // Its keys are in full precision, and its buffers are rounded up to a power of two.
            info.cache_bytes_per_token *= 3;
        }
        *self.residence.inspected.lock() = Some((choice.path.clone(), info.clone()));
        Ok(info)
    }

    /// Loads the chosen model unless it is loaded. Dropping the future stops the loading.
    pub async fn load(self: &Arc<Self>, choice: &Choice<'_>) -> Result<Arc<Engine>> {
        let refresh = self.refresh_on_drop();
        let loaded = self.load_once(choice).await;
        drop(refresh);
        loaded.map_err(|error| {
            let error = match choice.entry {
                Some(entry) => with_repair(error, entry),
                None if error.message.contains(&*choice.path.to_string_lossy()) => error,
                None => Error { message: format!("{}: {error}", choice.path.display()), ..error },
            };
            self.publish(&choice.name, ModelPhase::Failed { message: error.message.clone() });
            error
        })
    }

    async fn load_once(self: &Arc<Self>, choice: &Choice<'_>) -> Result<Arc<Engine>> {
        let _turn = self.residence.loading.lock().await;
        if let Some(engine) = self.residence.engine(&choice.path) {
            return Ok(engine);
        }
        self.publish(&choice.name, ModelPhase::Loading);
        let context = self.context(choice)?;
        let options =
            Options { context, spare: self.machine.spare_for(&self.inspect(choice)?, context), ..Options::default() };
        let (prompts, devices) = (self.shelf.prompts(choice.entry), devices::in_order(choice));
        let (path, previous) = (choice.path.clone(), self.residence.loaded.lock().take());
        // The user's own file may be used before anything was downloaded. Without the folder, prompts are only slower.
        let _ = std::fs::create_dir_all(&self.shelf.folder);
        let engine = blocking(move |cancel| {
            drop(previous);
            Ok(Arc::new(Engine::load_on(&devices, &path, options, cancel).map_err(worded)?.with_prompt_folder(prompts)))
        })
        .await?;
        let last_used = self.state.clock.now().timestamp();
        *self.residence.loaded.lock() = Some(Loaded { path: choice.path.clone(), engine: engine.clone(), last_used });
        tokio::spawn(watch_idleness(Arc::downgrade(self), Arc::downgrade(&engine)));
        Ok(engine)
    }

    /// Notes that the model was used just now.
    pub fn touch(&self) {
        if let Some(loaded) = self.residence.loaded.lock().as_mut() {
            loaded.last_used = self.state.clock.now().timestamp();
        }
    }

    /// Unloads a model that nobody is using, once it is idle, turned off, removed or no longer the chosen one.
    pub fn unload_if_unwanted(&self) {
        let local = &self.state.settings.get().local;
        let chosen = self.installed_choice().ok().filter(|_| local.enabled).map(|choice| choice.path);
        let (now, limit) = (self.state.clock.now().timestamp(), i64::from(local.unload_minutes) * 60);
        let unloaded = self.residence.loaded.lock().take_if(|loaded| {
            let is_idle = limit > 0 && now - loaded.last_used >= limit;
            Arc::strong_count(&loaded.engine) == 1 && (is_idle || chosen.as_ref() != Some(&loaded.path))
        });
        if unloaded.is_some() {
            *self.residence.inspected.lock() = None;
            self.refresh();
        }
    }
}

async fn watch_idleness(shared: Weak<Shared>, engine: Weak<Engine>) {
    while engine.strong_count() > 0 {
        tokio::time::sleep(IDLE_CHECK).await;
        let Some(shared) = shared.upgrade() else { return };
        tokio::task::spawn_blocking(move || shared.unload_if_unwanted());
    }
}
