//! One dialog for several calls.

use ember_protocol::{Approval, Labels};

/// Puts questions of the gate, each with the labels of its call, into one. Each call is listed in full.
pub fn together(asked: &[(&Approval, &Labels)]) -> Option<Approval> {
    let (first, _) = asked.first()?;
    if asked.len() == 1 {
        return Some((*first).clone());
    }
    // For an untrusted call, the gate's first paragraph names the origin. If that is the same for all, it is said once.
    let origin = first.detail.split_inclusive("\n\n").next().filter(|origin| {
        origin.ends_with("\n\n")
            && asked.iter().all(|(one, labels)| labels.is_untrusted() && one.detail.starts_with(origin))
    });
    let origin = origin.unwrap_or_default();
    let entries = (1..).zip(asked).map(|(number, (one, _))| {
        // Indented, so that no text can pass for another entry.
        format!("{number}. {}\n{}", one.title, one.detail[origin.len()..].trim_end()).replace('\n', "\n     ")
    });
    let verb = if asked.iter().all(|(one, _)| one.button == first.button) { &first.button } else { "Approve" };
    Some(Approval {
        title: format!("Make these {} changes", asked.len()),
        detail: format!("{origin}{}", entries.collect::<Vec<_>>().join("\n\n")),
        button: format!("{verb} all"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn approval(title: &str, detail: &str, button: &str) -> Approval {
        Approval { title: title.into(), detail: detail.into(), button: button.into() }
    }

    #[test]
    fn a_shared_origin_is_said_once_and_each_call_in_full() {
        let untrusted = Labels::untrusted("a letter");
        let fair = approval("Add Fair", "From a letter.\n\nFair\n\n2. Nothing else", "Add");
        let play = approval("Add Play", "From a letter.\n\nPlay", "Add");
        let detail = "From a letter.\n\n1. Add Fair\n     Fair\n     \n     2. Nothing else\n\n2. Add Play\n     Play";
        assert_eq!(
            together(&[(&fair, &untrusted), (&play, &untrusted)]),
            Some(approval("Make these 2 changes", detail, "Add all"))
        );
        assert_eq!(together(&[(&play, &untrusted)]), Some(play));
    }

    #[test]
    fn a_text_that_calls_only_happen_to_share_stays_with_each() {
        let (clean, moved) = (Labels::default(), approval("Move Choir", "Choir\n\nGuests are told.", "Move"));
        let removed = approval("Remove Choir", "Choir\n\nIt is gone.", "Remove");
        let both = together(&[(&moved, &clean), (&removed, &clean)]).unwrap();
        assert_eq!((both.detail.matches("     Choir").count(), both.button.as_str()), (2, "Approve all"));
    }
}
