//! Looks for what should be gone, in the bytes of files.

use std::path::{Path, PathBuf};

use ember_protocol::ExportData;

use crate::Rig;

/// The names of the files under `folder` whose bytes hold `word`, in any case.
pub fn files_holding(folder: &Path, word: &str) -> Vec<String> {
    let holding = |entry: std::io::Result<std::fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => files_holding(&path, word),
        path => {
            let holds = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).to_lowercase().contains(word);
            Vec::from_iter(holds.then(|| path.file_name().unwrap().to_string_lossy().into_owned()))
        }
    };
    std::fs::read_dir(folder).unwrap().flat_map(holding).collect()
}

/// The bytes of the database in an archive, as text.
pub fn database_in(archive: &Path) -> String {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(archive).unwrap()).unwrap();
    let mut bytes = Vec::new();
    std::io::copy(&mut zip.by_name("ember.db").unwrap(), &mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Rig {
    /// Exports everything, and unpacks the archive. Returns that folder, and the export's caveats.
    pub async fn export_unpacked(&self) -> (PathBuf, Vec<String>) {
        let (path, unpacked) = (self.folder.path().join("export.zip"), self.folder.path().join("unpacked"));
        let caveats = self.ember.run(ExportData { path: path.clone() }).await.unwrap();
        zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap().extract(&unpacked).unwrap();
        (unpacked, caveats)
    }
}
