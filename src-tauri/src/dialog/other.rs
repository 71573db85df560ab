//! The approval dialog as the system's stock alert.

use ember_protocol::{Approval, Decision};
use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind, MessageDialogResult};
use tokio::sync::oneshot;

use super::DENY;
use crate::window;

/// Asks for approval. Cancelling leaves the action waiting.
pub async fn ask(app: &AppHandle, approval: Approval) -> Option<Decision> {
    // An alert gives Enter to its first button, and Space and Esc to its last, so approval sits between them.
    let buttons = MessageDialogButtons::YesNoCancelCustom(DENY.into(), approval.button.clone(), "Cancel".into());
    let mut alert =
        app.dialog().message(approval.detail).title(approval.title).kind(MessageDialogKind::Warning).buttons(buttons);
    if let Some(window) = window::in_front(app).or_else(|| window::get(app)) {
        alert = alert.parent(&window);
    }
    let (answered, answer) = oneshot::channel();
    alert.show_with_result(|result| {
        let _ = answered.send(result);
    });
    match answer.await.ok()? {
        MessageDialogResult::Custom(label) if label == approval.button => Some(Decision::Approve),
        MessageDialogResult::Custom(label) if label == DENY => Some(Decision::Deny),
        _ => None,
    }
}
