//! Writes the window's TypeScript types from the Rust ones, and proves that the committed file is current.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Command, CommandVisitor, Dictating, Error, Event, Notification, visit_commands};

/// Set this variable to have the test rewrite the file instead of comparing it.
const REWRITE: &str = "EMBER_WRITE_TYPES";

struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    commands: BTreeMap<&'static str, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        // Only named types have a file of their own; `Vec`, `Option` and the like are written in place.
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.entry(T::ident(&self.config)).or_insert(declaration);
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

impl CommandVisitor for Declarations {
    fn visit<C: Command>(&mut self) {
        TypeVisitor::visit::<C>(self);
        TypeVisitor::visit::<C::Reply>(self);
        self.commands.insert(C::NAME, C::Reply::name(&self.config));
    }
}

fn source() -> String {
    // Large integers arrive as JSON numbers, not as bigints.
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, seen: HashSet::new(), types: BTreeMap::new(), commands: BTreeMap::new() };
    visit_commands(&mut all);
    TypeVisitor::visit::<Event>(&mut all);
    TypeVisitor::visit::<Notification>(&mut all);
    TypeVisitor::visit::<Dictating>(&mut all);
    TypeVisitor::visit::<Error>(&mut all);

    let mut lines = vec![
        format!("// Generated from protocol/src. To refresh it: {REWRITE}=1 cargo test -p ember-protocol\n"),
        "/** Every command by name, with what it takes and what comes back. */\nexport type Commands = {".into(),
    ];
    lines.extend(all.commands.iter().map(|(name, reply)| format!("  {name}: {{ takes: {name}, reply: {reply} }},")));
    lines.push("};\n".into());
    lines.extend(all.types.into_values());
    lines.join("\n").replace(" \n", "\n")
}

#[test]
fn the_windows_types_are_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ui/src/protocol.ts");
    if std::env::var_os(REWRITE).is_some() {
        std::fs::write(&path, source()).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap();
    assert!(committed == source(), "ui/src/protocol.ts is stale. Run: {REWRITE}=1 cargo test -p ember-protocol");
}
