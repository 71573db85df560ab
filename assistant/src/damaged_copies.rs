//! The question that follows a deletion which a damaged copy of the database couldn't be rid of.

use ember_protocol::{Approval, Decision, Event, Result};
use ember_state::damaged;

use crate::core::Core;

/// Deletes those copies if the user agrees. With nobody to ask, the window asks when it next opens.
pub(crate) async fn offer_to_delete(core: &Core) {
    if let Some(Err(error)) = core.closing.run_until_cancelled(offer(core)).await {
        core.emit(Event::Notice { text: error.message });
    }
}

async fn offer(core: &Core) -> Result<()> {
    let copies = damaged::uncleaned(&core.state.home);
    if copies.is_empty() {
        return Ok(());
    }
    let paths: Vec<String> = copies.iter().map(|copy| copy.display().to_string()).collect();
    let problem = "A damaged copy of Ember's database may still hold what you removed, and can't be cleaned";
    let detail = format!(
        "{problem}:\n\n{}\n\nEmber doesn't need it. It is only of use for rescuing what no backup has.",
        paths.join("\n")
    );
    match core.ask(Approval { title: "Delete the damaged copy too?".into(), detail, button: "Delete".into() }).await {
        Some(Decision::Approve) => damaged::delete(&copies),
        Some(Decision::Deny) => damaged::keep(&core.state.home),
        None => {
            let text = format!("{problem}. Delete {} unless you want to rescue data from it.", paths.join(" and "));
            core.emit(Event::Notice { text });
            Ok(())
        }
    }
}
