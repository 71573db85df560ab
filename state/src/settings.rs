//! `settings.toml`: read as people edit it, and changed without disturbing their comments.

use std::sync::Arc;
use std::time::SystemTime;

use ember_protocol::{Error, Language, Result, Settings};
use parking_lot::Mutex;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::{Home, files};

/// The settings file. An edit by hand or by another process takes effect at the next read.
#[derive(Clone)]
pub struct SettingsFile {
    home: Home,
    loaded: Arc<Mutex<Loaded>>,
}

struct Loaded {
    stamp: Option<(SystemTime, u64)>,
    /// The last settings that were sound. A typo never falls back to the defaults, which would lift a limit.
    settings: Arc<Settings>,
    problem: Option<Error>,
}

/// A change that is known to be valid and has not been saved.
#[derive(Debug, Clone)]
pub struct SettingsChange {
    edits: Vec<Edit>,
    /// The settings as they would be.
    pub after: Settings,
}

/// A path of names, and its new value.
type Edit = (Vec<String>, Value);

impl SettingsFile {
    pub(crate) fn open(home: &Home) -> Result<Self> {
        let loaded = Loaded { stamp: stamp(home), settings: Arc::new(parse(home, &text(home)?)?), problem: None };
        Ok(Self { home: home.clone(), loaded: Arc::new(Mutex::new(loaded)) })
    }

    /// The settings now.
    pub fn get(&self) -> Arc<Settings> {
        let mut loaded = self.loaded.lock();
        let stamp = stamp(&self.home);
        if stamp != loaded.stamp {
            loaded.stamp = stamp;
            match text(&self.home).and_then(|text| parse(&self.home, &text)) {
                Ok(settings) => (loaded.settings, loaded.problem) = (Arc::new(settings), None),
                Err(problem) => loaded.problem = Some(problem),
            }
        }
        loaded.settings.clone()
    }

    /// What is wrong with the file, if it was broken while Ember ran.
    pub fn problem(&self) -> Option<Error> {
        self.get();
        self.loaded.lock().problem.clone()
    }

    /// Reads the text of a settings file that is not in use.
    pub fn read(&self, text: &str) -> Result<Settings> {
        parse(&self.home, text)
    }

    /// One setting by its key.
    pub fn value(&self, key: &str) -> Result<Value> {
        let all = serde_json::to_value(&*self.get()).map_err(|error| Error::failed(error.to_string()))?;
        key.split('.').try_fold(&all, |table, name| table.get(name)).cloned().ok_or_else(|| {
            Error::bad_input(format!("There is no setting named \"{key}\". `ember config list` shows them all."))
        })
    }

    /// Changes one setting, given as it would be typed.
    pub fn set(&self, key: &str, typed: &str) -> Result<()> {
        self.save(&self.change(key, typed)?)
    }

    /// Works out a change to one setting, given as it would be typed.
    pub fn change(&self, key: &str, typed: &str) -> Result<SettingsChange> {
        self.change_all(&[(key.into(), typed.into())])
    }

    /// The same for several.
    pub fn change_all(&self, changes: &[(String, String)]) -> Result<SettingsChange> {
        self.checked(changes.iter().map(|(key, typed)| self.edit(key, typed)).collect::<Result<_>>()?)
    }

    fn edit(&self, key: &str, typed: &str) -> Result<Edit> {
        let json = || serde_json::from_str(typed).ok();
        let value = match self.value(key)? {
            Value::Bool(_) => match typed.trim().to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => true.into(),
                "false" | "off" | "no" | "0" => false.into(),
                _ => return Err(Error::bad_input(format!("{key} is true or false, not \"{typed}\"."))),
            },
            Value::Array(_) if typed.trim().is_empty() => Value::Array(Vec::new()),
            Value::Array(_) => json().filter(Value::is_array).unwrap_or_else(|| vec![typed].into()),
            Value::String(_) => typed.trim().into(),
            _ => json().filter(|value: &Value| !value.is_null()).unwrap_or_else(|| typed.trim().into()),
        };
        Ok((key.split('.').map(String::from).collect(), value))
    }

    /// Works out a change at a path of names, which may be new. Null removes what is there.
    pub fn change_at(&self, path: &[&str], value: Value) -> Result<SettingsChange> {
        self.checked(vec![(path.iter().map(|&name| name.to_owned()).collect(), value)])
    }

    fn checked(&self, edits: Vec<Edit>) -> Result<SettingsChange> {
        let refusal = |why| {
            let wrong = edits.iter().map(|(path, value)| format!("{} can't be {value}", path.join(".")));
            Error::bad_input(format!("{}: {why}.", Vec::from_iter(wrong).join(", or ")))
        };
        let after = toml::from_str(&self.edited(&edits)?)
            .map_err(|error| error.message().to_owned())
            .and_then(|settings| validate(settings).map_err(|(_, why)| why))
            .map_err(refusal)?;
        Ok(SettingsChange { edits, after })
    }

    /// Saves a change over what the file holds now.
    pub fn save(&self, change: &SettingsChange) -> Result<()> {
        let _lock = self.home.lock("settings")?;
        let text = self.edited(&change.edits)?;
        let settings = Arc::new(parse(&self.home, &text)?);
        files::write_atomically(&self.home.settings(), text.as_bytes())?;
        *self.loaded.lock() = Loaded { stamp: stamp(&self.home), settings, problem: None };
        Ok(())
    }

    fn edited(&self, edits: &[Edit]) -> Result<String> {
        let text = text(&self.home)?;
        parse(&self.home, &text)?;
        let mut document: DocumentMut = text.parse().map_err(|error| Error::bad_input(format!("{error}")))?;
        edits.iter().try_for_each(|edit| apply(&mut document, edit))?;
        Ok(document.to_string())
    }
}

fn apply(document: &mut DocumentMut, (path, value): &Edit) -> Result<()> {
    let no_such = || Error::bad_input(format!("There is no setting named \"{}\".", path.join(".")));
    let (name, tables) = path.split_last().ok_or_else(no_such)?;
    let mut table = document.as_table_mut() as &mut dyn toml_edit::TableLike;
    for name in tables {
        table = table.entry(name).or_insert_with(toml_edit::table).as_table_like_mut().ok_or_else(no_such)?;
    }
    match (to_toml(value), table.get_mut(name).and_then(Item::as_value_mut)) {
        (Some(mut new), Some(old)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(new), None) => drop(table.insert(name, Item::Value(new))),
        (None, _) => drop(table.remove(name)),
    }
    Ok(())
}

fn stamp(home: &Home) -> Option<(SystemTime, u64)> {
    let metadata = home.settings().metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn text(home: &Home) -> Result<String> {
    if home.settings().exists() { files::read_text(&home.settings()) } else { Ok(String::new()) }
}

fn parse(home: &Home, text: &str) -> Result<Settings> {
    let problem = |at: usize, why: &str| {
        let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        let path = home.settings();
        Error::bad_input(format!("{}, line {line}: {why}. Correct that line; nothing was reset.", path.display()))
    };
    let settings = toml::from_str(text)
        .map_err(|error| problem(error.span().map_or(0, |span| span.start), error.message().trim_end()))?;
    validate(settings).map_err(|(name, why)| problem(text.find(name).unwrap_or(0), &why))
}

/// What the types alone don't rule out. The error has the name to look for, and the reason.
fn validate(settings: Settings) -> Result<Settings, (&'static str, String)> {
    if !(1..=64).contains(&settings.agents.max_parallel) {
        return Err(("max_parallel", "the number of agents is from 1 to 64".into()));
    }
    if !(80..=150).contains(&settings.app.zoom) {
        return Err(("zoom", "the zoom is from 80 to 150 percent".into()));
    }
    let spoken = &settings.speech.language;
    if !spoken.is_empty() && Language::ALL.iter().all(|language| language.code() != spoken) {
        return Err(("language", "the language is en, de, fr, es, it, pt, or blank for any".into()));
    }
    if settings.serve.port < 1024 {
        return Err(("port", "the port is from 1024 to 65535".into()));
    }
    if let Some(folder) = settings.folders.iter().find(|folder| !folder.is_absolute()) {
        return Err(("folders", format!("{} is not a full path", folder.display())));
    }
    Ok(settings)
}

fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into))?,
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().filter_map(to_toml).collect::<toml_edit::Array>().into(),
        Value::Object(fields) => {
            let fields = fields.iter().filter_map(|(name, value)| Some((name.as_str(), to_toml(value)?)));
            fields.collect::<toml_edit::InlineTable>().into()
        }
    })
}

#[cfg(test)]
mod tests {
    use ember_protocol::Money;

    use super::*;

    fn open(text: &str) -> (tempfile::TempDir, Result<SettingsFile>) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        home.create().unwrap();
        std::fs::write(home.settings(), text).unwrap();
        (folder, SettingsFile::open(&home))
    }

    #[test]
    fn a_change_keeps_comments() {
        let (_folder, file) = open("# mine\nmode = \"economy\" # cheap\n");
        let file = file.unwrap();
        file.set("mode", "performance").unwrap();
        file.set("budget.monthly", "10,50").unwrap();
        assert!(text(&file.home).unwrap().starts_with("# mine\nmode = \"performance\" # cheap\n"));
        assert_eq!(file.get().budget.monthly.0, Some(Money::from_micros(10_500_000)));
        file.set("budget.monthly", "").unwrap();
        assert_eq!(file.get().budget.monthly.0, None);
    }

    #[test]
    fn a_bad_value_is_refused_with_its_key() {
        let (_folder, file) = open("");
        let file = file.unwrap();
        for (key, value) in
            [("mode", "fast"), ("local_only", "maybe"), ("agents.max_parallel", "0"), ("budget.monthly", "-1")]
        {
            assert!(file.set(key, value).unwrap_err().message.contains(key), "{key}");
        }
        assert!(file.set("budget.montly", "1").is_err());
        assert_eq!(*file.get(), Settings::default());
    }

    #[test]
    fn a_typo_is_named_with_its_line_and_resets_nothing() {
        let (_folder, file) = open("mode = \"economy\"\nlocal_onyl = true\n");
        let message = file.err().unwrap().message;
        assert!(message.contains("line 2") && message.contains("local_onyl"), "{message}");

        let (_folder, file) = open("local_only = true\n");
        let file = file.unwrap();
        std::fs::write(file.home.settings(), "local_only = tru\n").unwrap();
        assert!(file.get().local_only);
        assert!(file.problem().unwrap().message.contains("line 1"));
        assert!(file.set("mode", "economy").is_err());
    }
}
