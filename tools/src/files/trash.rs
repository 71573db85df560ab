//! The desktop's trash.

use std::path::Path;

/// Moves a file there.
pub(super) fn put(path: &Path) -> Result<(), trash::Error> {
    cfg_select! {
        // The default scripts Finder, for which macOS asks the user's permission.
        target_os = "macos" => {
            use trash::macos::{DeleteMethod, TrashContextExtMacos};
            let mut context = trash::TrashContext::default();
            context.set_delete_method(DeleteMethod::NsFileManager);
            context.delete(path)
        }
        _ => trash::delete(path),
    }
}
