//! The attached files of a run, as material for a prompt.

use std::path::{Path, PathBuf};

use ember_guard::injection;
use ember_protocol::{Error, Passage, Result};

use super::sources::Sources;
use crate::job::Job;
use crate::placement::{self, Need};

/// The length of the passages that shares are counted in, and that citations point to.
const PASSAGE_CHARS: usize = 600;

/// What a prompt needs beside its material, in tokens: the request, a brief and an outline.
const REST_OF_PROMPT: usize = 500;

/// One attached file.
pub(super) struct File {
    pub path: PathBuf,
    pub passages: Vec<Passage>,
}

/// The attached files that could be read.
#[derive(Default)]
pub(super) struct Material(pub Vec<File>);

impl File {
    /// Reads a file, which must be attached to the step's run.
    pub async fn read(job: &Job, path: &Path) -> Result<Self> {
        if !job.run.attachments.iter().any(|attached| attached == path) {
            return Err(Error::refused(format!("{} isn't attached to this conversation.", path.display())));
        }
        let (file, language) = (path.to_owned(), job.now_in(&job.run.request).language);
        let listener = job.listener();
        let read = move || ember_tools::documents::read_or_hear(&file, &*listener).map_err(|why| why.worded(language));
        let document = crate::blocking(read).await?;
        job.sees(&document.labels());
        document.caveats(language).into_iter().for_each(|warning| job.caveat(warning));
        if let Some(order) = injection::find(&document.text()) {
            job.caveat(format!("{} holds what reads like an order to me (\"{order}\").", document.name));
        }
        Ok(Self { path: path.to_owned(), passages: document.passages(PASSAGE_CHARS) })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn text(&self) -> String {
        self.passages.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>().join("\n\n")
    }
}

impl Material {
    /// A file that can't be read is left out, with the reason. It fails if none can.
    pub async fn read(job: &Job) -> Result<Self> {
        let (mut files, mut failures) = (Vec::new(), Vec::new());
        for path in &job.run.attachments {
            match File::read(job, path).await {
                Ok(file) => files.push(file),
                Err(error) => failures.push(error),
            }
        }
        if files.is_empty() && !failures.is_empty() {
            return Err(failures.swap_remove(0));
        }
        failures.iter().for_each(|error| job.caveat(format!("I left out a file. {error}")));
        Ok(Self(files))
    }

    /// All of it. Of several files, each is under its name.
    pub fn text(&self) -> String {
        match &self.0[..] {
            [only] => only.text(),
            files => {
                files.iter().map(|file| format!("{}:\n{}", file.name(), file.text())).collect::<Vec<_>>().join("\n\n")
            }
        }
    }

    pub fn sources(&self) -> Sources {
        Sources::of(self.0.iter().flat_map(|file| file.passages.clone()).collect())
    }
}

/// Whether a text can go whole into one prompt. Ask once it is in view: that may keep the step from the cloud.
pub(super) fn fits(job: &Job, text: &str) -> bool {
    job.count_tokens(text) + REST_OF_PROMPT <= placement::prompt_room(&job.model_info(Need::Work))
}
