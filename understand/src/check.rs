//! The short check that measures whether a model reads errands well enough to be acted on.

use ember_language::when::Now;
use ember_language::words;
use ember_protocol::Result;

use crate::prompt::Prompt;
use crate::things::Things;
use crate::{Errand, Host, Turn, notation};

/// Model-labelled messages that are not among the prompt's examples, each with its verbs and a word that they hold.
const CASES: [(&str, &[&str], &str); 8] = [
    ("the kettle needs descaling, give me a prod on Sunday at four", &["remind"], "kettle"),
    ("Orla's recital has been put back to the 22nd", &["move"], "recital"),
    ("we have no mustard left", &["add_item"], "mustard"),
    ("I was late for a meeting on Monday and everybody stared", &["talk"], ""),
    ("Trag am Dienstag um 15 Uhr Zahnreinigung ein", &["add_event"], "zahnreinigung"),
    ("is there anything in my diary on the 4th?", &["show", "brief", "free"], "4th"),
    ("whatever you do, don't cancel the picnic", &["talk"], ""),
    ("the picnic's off, take it out of the diary", &["remove"], "picnic"),
];
const MOST_MISSES: usize = 1;

/// Whether the host's model reads nearly all of the check's messages rightly.
pub async fn reads_well(host: &dyn Host, now: &Now) -> Result<bool> {
    let mut misses = 0;
    for (message, verbs, word) in CASES {
        let turn = Turn::alone(message);
        let errands = Prompt::new(&turn, &Things::default(), &[], now, false).read(message, host).await?;
        let is_right = |errand: &Errand| {
            let arguments = [notation::quotes(errand), notation::times(errand)].concat().join(" ");
            verbs.contains(&notation::parts(errand).0.as_str()) && words::fold(&arguments).contains(word)
        };
        misses += usize::from(!matches!(errands.as_deref(), Some([errand]) if is_right(errand)));
        if misses > MOST_MISSES {
            return Ok(false);
        }
    }
    Ok(true)
}
