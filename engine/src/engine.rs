//! A loaded chat model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::device::Blueprint;
use crate::fixed::{FixedPrompt, FixedPrompts};
use crate::gguf::{Gguf, Stored};
use crate::model::{Config, PAGE};
use crate::reply::{Grammars, Reply};
use crate::schedule::{Goal, Order, Room, Scheduler};
use crate::text::{Template, Vocabulary};
use crate::{Cancel, Device, Error, Event, Message, Request, Result};

/// For sequences that have ended, the cache grows to so many tokens, or to the longest of them.
const USUAL_CONTEXT: usize = 8192;

/// One copy of a model's weights, serving any number of requests at once.
///
/// Dropping it cancels them, ends its threads and frees its memory.
pub struct Engine {
    pub(crate) scheduler: Scheduler,
    pub(crate) vocabulary: Arc<Vocabulary>,
    template: Template,
    grammars: Grammars,
    context: usize,
    device: Device,
    info: ModelInfo,
    fixed: Option<FixedPrompts>,
}

/// How much of the machine an [`Engine`] may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Threads for the kernels.
    pub threads: usize,
    /// The most tokens in one sequence, if the model allows so many. The cache of all sequences together may grow
    /// to this size, and requests that find no room in it wait.
    pub context: usize,
    /// Tokens by which the cache may grow beyond that, so that fixed prompts don't push a long conversation out.
    pub spare: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: std::thread::available_parallelism().map_or(1, usize::from), context: USUAL_CONTEXT, spare: 0 }
    }
}

/// What a model file needs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelInfo {
    /// `llama`, `smollm3`, `granite`, `qwen2` or `qwen3`.
    pub architecture: String,
    /// Tells it from other models, wherever its file lies.
    pub fingerprint: u128,
    /// The memory that its weights take.
    pub weight_bytes: u64,
    /// The memory that each token of context takes.
    pub cache_bytes_per_token: u64,
    /// The most tokens that it was trained to see at once.
    pub context: usize,
}

/// A request that is under way. Dropping this cancels it.
#[derive(Debug)]
#[must_use = "dropping the handle cancels the request"]
pub struct Handle(Cancel);

impl Handle {
    /// Stops the request. Unless it is over already, its last event says that it was cancelled.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Describes a GGUF file without loading its weights, and refuses one that is damaged or of an unknown kind.
pub fn inspect(path: &Path) -> Result<ModelInfo> {
    let file = Gguf::open(path)?;
    let config = Config::read(&file)?;
    Vocabulary::check(&file)?;
    Template::read(&file)?;
    describe(&file, &config)
}

fn describe(file: &Gguf, config: &Config) -> Result<ModelInfo> {
    Ok(ModelInfo {
        fingerprint: file.fingerprint()?,
        weight_bytes: file.tensors().values().map(Stored::loaded_bytes).sum(),
        cache_bytes_per_token: config.cache_bytes_per_token() as u64,
        context: config.context,
        architecture: config.architecture.clone(),
    })
}

impl Engine {
    /// Loads a GGUF file on the fastest device that works.
    pub fn load(path: &Path, options: Options, cancel: &Cancel) -> Result<Self> {
        Self::load_on(&Device::ALL, path, options, cancel)
    }

    /// Loads a GGUF file on the first of `devices` that works.
    pub fn load_on(devices: &[Device], path: &Path, options: Options, cancel: &Cancel) -> Result<Self> {
        let file = Gguf::open(path)?;
        let config = Config::read(&file)?;
        let template = Template::read(&file)?;
        let info = describe(&file, &config)?;
        let context = options.context.min(config.context);
        let pages = (context + options.spare).div_ceil(PAGE) + 1;
        let size = config.vocabulary;
        let blueprint = Blueprint { file: &file, config, threads: options.threads, pages, cancel };
        // A large vocabulary takes one thread about as long as the weights take all the others.
        let (text, weights) = std::thread::scope(|scope| {
            let text = scope.spawn(|| {
                let vocabulary = Arc::new(Vocabulary::read(&file, size)?);
                Ok::<_, Error>((Grammars::new(vocabulary.clone()), vocabulary))
            });
            let weights = crate::tensors::released(|| blueprint.load(devices));
            (text.join(), weights)
        });
        let (grammars, vocabulary) = text.map_err(|_| Error::damaged("its tokenizer can't be built"))??;
        let (device, model) = weights?;
        let room = Room { all: pages, usual: USUAL_CONTEXT / PAGE, spare: options.spare.div_ceil(PAGE) };
        let scheduler = Scheduler::start(model, room, device.tokens_in_a_read())?;
        Ok(Self { scheduler, vocabulary, template, grammars, context, device, info, fixed: None })
    }

    /// Keeps the cache of each fixed prompt ([`Request::fixed`]) in `folder`, so that no process reads it again.
    ///
    /// The folder is made at need, but not its parent. Only the few most recently used prompts stay in it.
    #[must_use]
    pub fn with_prompt_folder(mut self, folder: PathBuf) -> Self {
        let (fingerprint, bytes_per_token) = (self.info.fingerprint, self.info.cache_bytes_per_token as usize);
        self.fixed = Some(FixedPrompts { folder, fingerprint, device: self.device.id(), bytes_per_token });
        self
    }

    /// The most tokens in a prompt and its reply together.
    pub fn context(&self) -> usize {
        self.context
    }

    /// What the model runs on.
    pub fn device(&self) -> Device {
        self.device
    }

    /// The tokens in plain text. For text that the tokenizer gives up on, its bytes, which are never fewer.
    pub fn count_tokens(&self, text: &str) -> usize {
        self.vocabulary.encode(text).map_or(text.len(), |tokens| tokens.len())
    }

    /// The tokens in the prompt that these messages make.
    pub fn count_prompt(&self, messages: &[Message]) -> Result<usize> {
        Ok(self.prompt(messages, "")?.len())
    }

    /// Queues a request. `sink` runs on the engine's own thread, so it should only pass each event on.
    /// A request that is refused outright gets its one event before this returns.
    pub fn submit(&self, request: Request, mut sink: impl FnMut(Event) + Send + 'static) -> Handle {
        let (cancel, priority) = (Cancel::new(), request.priority);
        let fixed = self.fixed_prompt(&request);
        let prepared = match &fixed {
            Some(fixed) if request.max_tokens == 0 && request.fixed == request.messages.len() => {
                self.goal(&fixed.tokens, request).map(|goal| (fixed.tokens.clone(), goal))
            }
            _ => self.prepare(request),
        };
        match prepared {
            Ok((prompt, goal)) => {
                self.scheduler.submit([Order {
                    prompt,
                    fixed,
                    goal,
                    priority,
                    cancel: cancel.clone(),
                    sink: Box::new(sink),
                }]);
            }
            Err(error) => sink(Event::Failed(error)),
        }
        Handle(cancel)
    }

    /// Empties the prefix cache, so that no later request starts from what earlier ones held.
    pub fn clear_cache(&self) {
        self.scheduler.forget();
    }

    pub(crate) fn prompt(&self, messages: &[Message], reply_start: &str) -> Result<Vec<u32>> {
        self.template.prompt(&self.vocabulary, messages, reply_start)
    }

    /// It is made from the fixed messages alone, so nothing that follows them can get into it.
    fn fixed_prompt(&self, request: &Request) -> Option<FixedPrompt> {
        let prompts = self.fixed.as_ref()?;
        let messages = request.messages.get(..request.fixed).filter(|messages| !messages.is_empty())?;
        let tokens = self.template.beginning(&self.vocabulary, messages).ok()?;
        (!tokens.is_empty()).then(|| prompts.prompt(tokens))
    }

    pub(crate) fn prepare(&self, request: Request) -> Result<(Vec<u32>, Goal)> {
        let prompt = self.prompt(&request.messages, &request.reply_start)?;
        let goal = self.goal(&prompt, request)?;
        Ok((prompt, goal))
    }

    pub(crate) fn goal(&self, prompt: &[u32], mut request: Request) -> Result<Goal> {
        request.max_tokens = request.max_tokens.min(self.room_after(prompt.len())?);
        if request.max_tokens == 0 {
            return Ok(Goal::Read);
        }
        let matcher = request.grammar.take().map(|grammar| self.grammars.compile(grammar)).transpose()?;
        Ok(Goal::Write(Box::new(Reply::new(self.vocabulary.clone(), prompt, request, matcher))))
    }

    /// The room for a reply, which is at least one token.
    pub(crate) fn room_after(&self, tokens: usize) -> Result<usize> {
        match tokens {
            0 => Err(Error::Template("the prompt is empty".into())),
            _ if tokens >= self.context => Err(Error::ContextOverflow { tokens, context: self.context }),
            _ => Ok(self.context - tokens),
        }
    }
}
