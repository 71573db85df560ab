//! Finds the programs that the user installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Where installers put programs, under the home folder or not. A launcher's `PATH` has few of them.
const PROGRAM_FOLDERS: [&str; 16] = [
    ".local/bin",
    ".cargo/bin",
    ".volta/bin",
    ".bun/bin",
    ".deno/bin",
    ".npm-global/bin",
    ".asdf/shims",
    ".local/share/mise/shims",
    ".local/share/fnm/aliases/default/bin",
    ".nix-profile/bin",
    "/opt/homebrew/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/snap/bin",
];

pub(crate) fn find(name: &str) -> Option<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    which::which_in(name, Some(search_path(std::env::var_os("PATH").unwrap_or_default(), &home)), &home).ok()
}

pub(crate) fn search_path(inherited: OsString, home: &Path) -> OsString {
    let node_versions = std::fs::read_dir(home.join(".nvm/versions/node")).into_iter().flatten().flatten();
    let newest_node = node_versions.max_by_key(|version| {
        let name = version.file_name().to_string_lossy().into_owned();
        name.trim_start_matches('v').split('.').map(|part| part.parse::<u32>().ok()).collect::<Vec<_>>()
    });
    let usual = newest_node
        .map(|version| version.path().join("bin"))
        .into_iter()
        .chain(PROGRAM_FOLDERS.map(|folder| home.join(folder)));
    let folders =
        std::env::split_paths(&inherited).chain(usual).filter(|folder| folder.is_absolute() && folder.is_dir());
    std::env::join_paths(folders).unwrap_or(inherited)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn a_command_is_found_from_a_bare_path() {
        let home = tempfile::tempdir().unwrap();
        for version in ["v9.11.2", "v20.1.0"] {
            let folder = home.path().join(".nvm/versions/node").join(version).join("bin");
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("a-server"), "").unwrap();
            std::fs::set_permissions(folder.join("a-server"), PermissionsExt::from_mode(0o755)).unwrap();
        }
        let path = super::search_path("/usr/bin".into(), home.path());
        assert!(which::which_in("a-server", Some(path), "/").unwrap().ends_with("v20.1.0/bin/a-server"));
    }
}
