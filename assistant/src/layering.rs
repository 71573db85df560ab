//! The crate's top-level modules import each other in no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ember_language::pattern;
use regex::Regex;
use walkdir::WalkDir;

/// Each top-level module, with the names that it takes from the crate's root.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// `sources` holds each file's path below `src`, and its text.
fn imports<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>) -> Imports {
    let mut imports = Imports::new();
    for (path, text) in sources {
        let modules: Vec<&str> = path.trim_end_matches(".rs").split('/').filter(|part| *part != "mod").collect();
        let mut names = names_from_root(text, modules.len());
        names.remove(modules[0]);
        imports.entry(modules[0].into()).or_default().extend(names);
    }
    imports
}

/// The first name of each path that starts at the root, in a file that is `depth` modules below it.
fn names_from_root(text: &str, depth: usize) -> BTreeSet<String> {
    let code = pattern!(r"(?m)^\s*//.*$").replace_all(text, "");
    // An indented `use super` is an inline module's, and stays within the file.
    let code = pattern!(r"(?m)^ +use super::").replace_all(&code, "");
    let root = Regex::new(&format!("crate::|(?:super::){{{depth}}}")).unwrap();
    let mut names = BTreeSet::new();
    for found in root.find_iter(&code) {
        let (mut braces, mut is_first) = (0, true);
        for token in pattern!(r"\w+|[{},*]").find_iter(&code[found.end()..]) {
            match token.as_str() {
                "{" => braces += 1,
                "}" => braces -= 1,
                "," => is_first = braces == 1,
                name if is_first => {
                    names.insert(name.to_owned());
                    is_first = false;
                }
                _ => {}
            }
            if braces == 0 {
                break;
            }
        }
    }
    names
}

/// One circle, from a module back to itself.
fn circle(mut imports: Imports) -> Option<Vec<String>> {
    // Once no module at the bottom is left, each of the others imports one of them.
    while let Some((lowest, _)) = imports.iter().find(|(_, used)| used.iter().all(|name| !imports.contains_key(name))) {
        imports.remove(&lowest.clone());
    }
    let mut way = vec![imports.keys().next()?.clone()];
    loop {
        let next = imports[way.last()?].iter().find(|name| imports.contains_key(*name))?.clone();
        let start = way.iter().position(|module| *module == next);
        way.push(next);
        if let Some(start) = start {
            return Some(way.split_off(start));
        }
    }
}

#[test]
fn imports_point_only_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for entry in WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let path = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        if path.ends_with(".rs") && path != "lib.rs" && path != "layering.rs" {
            sources.push((path, std::fs::read_to_string(&file).unwrap()));
        }
    }
    let imports = imports(sources.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    assert!(imports["steps"].contains("job"));
    for (module, names) in &imports {
        for name in names {
            assert!(imports.contains_key(name), "{module} takes {name} from the root, which could hide a circle");
        }
    }
    assert_eq!(circle(imports), None);
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    for (path, text, is_circle) in [
        ("low.rs", "use crate::high::Thing;", true),
        ("low.rs", "use crate::{other::{a, b}, high};", true),
        ("low/part.rs", "fn f() { crate::high::g() }", true),
        ("low/mod.rs", "use super::high;", true),
        ("low/part.rs", "use super::super::high;", true),
        ("low/part.rs", "use super::high;", false),
        ("low.rs", "use crate::{other::{a, high}};", false),
        ("low.rs", "/// See [`crate::high`].", false),
    ] {
        let found = circle(imports([("high.rs", "use crate::low;"), (path, text)]));
        assert_eq!(found.map(|way| way.join(" ")).as_deref(), is_circle.then_some("high low high"), "{path}: {text}");
    }
}
