//! The model's chat template. Only the template's own text can spell a special token.

use minijinja::{Environment, ErrorKind, Value, context};

use super::{THINKING_TAGS, Vocabulary};
use crate::gguf::Gguf;
use crate::{Error, Message, Result, Role};

/// Breaks up special spellings and switches in a message while the template runs. Unicode sets it aside for such use.
const BREAK: char = '\u{fdd0}';
/// Stands for the message that follows a fixed prompt. It is set aside likewise.
const SEQUEL: &str = "\u{fdd1}";
const NAME: &str = "chat";
/// What a template is told of the date. The real one would spoil every cached prompt at midnight.
const DATE: &str = "unspecified";
/// In SmolLM3's system message, it leaves out the template's own preamble.
const NO_PREAMBLE: &str = "/system_override";
/// Words that templates look for in a message, and obey.
const SWITCHES: [&str; 3] = ["/think", "/no_think", NO_PREAMBLE];

pub(crate) struct Template {
    environment: Environment<'static>,
    has_optional_preamble: bool,
}

impl Template {
    pub fn read(file: &Gguf) -> Result<Self> {
        let source = file.text("tokenizer.chat_template").ok_or_else(|| {
            Error::Unsupported("it has no chat template. Choose the model's \"Instruct\" version".into())
        })?;
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("raise_exception", |reason: String| -> std::result::Result<(), minijinja::Error> {
            Err(minijinja::Error::new(ErrorKind::InvalidOperation, reason))
        });
        environment.add_function("strftime_now", |_format: String| DATE);
        let spellings = file.texts("tokenizer.ggml.tokens").unwrap_or_default();
        for name in ["bos_token", "eos_token"] {
            let spelling = file.number(&format!("tokenizer.ggml.{name}_id")).and_then(|id| spellings.get(id));
            environment.add_global(name, spelling.copied().unwrap_or_default());
        }
        environment
            .add_template_owned(NAME, without_generation_tags(source))
            .map_err(|error| Error::Unsupported(format!("its chat template can't be read ({error})")))?;
        Ok(Self { environment, has_optional_preamble: source.contains(NO_PREAMBLE) })
    }

    /// The tokens of a conversation, up to where the reply goes on from `reply_start`.
    pub fn prompt(&self, vocabulary: &Vocabulary, messages: &[Message], reply_start: &str) -> Result<Vec<u32>> {
        Self::tokens(vocabulary, &(self.render(vocabulary, messages)? + &defuse(vocabulary, reply_start)))
    }

    /// The tokens that a prompt begins with when a user's message follows `messages`, whatever that one says.
    pub fn beginning(&self, vocabulary: &Vocabulary, messages: &[Message]) -> Result<Vec<u32>> {
        let text = self.render(vocabulary, &[messages, &[Message::new(Role::User, SEQUEL)]].concat())?;
        let Some((before, _)) = text.rsplit_once(SEQUEL) else { return Ok(Vec::new()) };
        // A word takes the space before it into its token, so the text is cut as if one followed.
        let mut tokens = Self::tokens(vocabulary, &format!("{before}A"))?;
        tokens.pop();
        Ok(tokens)
    }

    fn tokens(vocabulary: &Vocabulary, text: &str) -> Result<Vec<u32>> {
        let plain = |text: &str| vocabulary.encode(&text.replace(BREAK, ""));
        let (mut tokens, mut done) = (Vec::new(), 0);
        for (at, spelling, token) in vocabulary.find_special(text) {
            if at >= done {
                tokens.extend(plain(&text[done..at])?);
                tokens.push(token);
                done = at + spelling.len();
            }
        }
        tokens.extend(plain(&text[done..])?);
        if let Some(opening) = vocabulary.opening.filter(|opening| tokens.first() != Some(opening)) {
            tokens.insert(0, opening);
        }
        Ok(tokens)
    }

    fn render(&self, vocabulary: &Vocabulary, messages: &[Message]) -> Result<String> {
        let defused = |message: &Message| Message::new(message.role, defuse(vocabulary, &message.content));
        let mut messages: Vec<_> = messages.iter().map(defused).collect();
        if self.has_optional_preamble {
            match messages.first_mut().filter(|first| first.role == Role::System) {
                Some(system) => system.content += NO_PREAMBLE,
                None => messages.insert(0, Message::new(Role::System, NO_PREAMBLE)),
            }
        }
        let mut text = self.fill(&messages).or_else(|refusal| match &messages[..] {
            // Some templates have no place for a system message.
            [system, user, rest @ ..] if (system.role, user.role) == (Role::System, Role::User) => {
                let both = Message::new(Role::User, format!("{}\n\n{}", system.content, user.content));
                self.fill(&[&[both], rest].concat())
            }
            _ => Err(refusal),
        })?;
        // Some templates open a thought whatever they are told.
        if text.trim_end().ends_with(THINKING_TAGS[0]) {
            text += &format!("\n{}\n\n", THINKING_TAGS[1]);
        }
        Ok(text)
    }

    fn fill(&self, messages: &[Message]) -> Result<String> {
        let turn = |message: &Message| {
            let role = match message.role {
                Role::System => "system",
                Role::User => "user",
                Role::Assistant => "assistant",
            };
            context! { role, content => message.content }
        };
        let variables = context! {
            messages => messages.iter().map(turn).collect::<Value>(),
            add_generation_prompt => true,
            enable_thinking => false,
            // Without this, Llama 3's template tells the model that it is July 2024.
            date_string => DATE,
        };
        let rendered = self.environment.get_template(NAME).and_then(|template| template.render(variables));
        rendered.map_err(|error| Error::Template(error.to_string()))
    }
}

/// `{% generation %}` only marks the model's own words for training. A block that always runs keeps its spacing.
fn without_generation_tags(source: &str) -> String {
    let rewrite = |part: &str| match part.split_once("%}").map(|(tag, _)| tag.trim_matches(['-', '+', ' '])) {
        Some(name @ "generation") => part.replacen(name, "if true", 1),
        Some(name @ "endgeneration") => part.replacen(name, "endif", 1),
        _ => part.to_owned(),
    };
    source.split("{%").map(rewrite).collect::<Vec<_>>().join("{%")
}

fn defuse(vocabulary: &Vocabulary, text: &str) -> String {
    let (mut defused, mut done) = (String::with_capacity(text.len()), 0);
    for (at, ..) in vocabulary.find_special(text) {
        let cut = text.ceil_char_boundary(at + 1);
        defused.push_str(&text[done..cut]);
        defused.push(BREAK);
        done = cut;
    }
    defused += &text[done..];
    SWITCHES.iter().fold(defused, |text, switch| text.replace(switch, &format!("/{BREAK}{}", &switch[1..])))
}
