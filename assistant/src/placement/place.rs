//! The table of quality modes: which calls go to the cloud.

use ember_protocol::{Error, Mode, Settings};

use super::{Ask, Need};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Local,
    Cloud,
    /// Local, only because of the labels.
    KeptPrivate,
}

/// With `is_server_local`, the cloud's place is taken by a server that runs its model on this computer.
pub(super) fn choose(settings: &Settings, ask: Ask, is_server_local: bool) -> Place {
    let is_only_model_here = is_server_local && !settings.local.enabled;
    if (ask.mode == Mode::Economy && !is_only_model_here) || settings.cloud.model.trim().is_empty() {
        return Place::Local;
    }
    let by_mode = match ask.need {
        Need::Hard => true,
        Need::Talk => ask.mode == Mode::Performance || settings.cloud.conversation,
        Need::Work => ask.mode == Mode::Performance,
    };
    if settings.local.enabled && (!by_mode || ask.prefer_local.unwrap_or(settings.local.prefer)) {
        Place::Local
    } else if ask.labels.private && !settings.cloud.allow_private && !is_server_local {
        Place::KeptPrivate
    } else {
        Place::Cloud
    }
}

/// Why a call that must run locally cannot, with the local model off.
pub(super) fn nowhere(settings: &Settings, place: Place) -> Error {
    Error::unavailable(if place == Place::KeptPrivate {
        "This involves your private information, which doesn't go to the cloud, and the local model is turned off. \
         In Settings, turn it on under Models (local.enabled), or share private things under Cloud (cloud.allow_private)."
    } else if settings.cloud.model.trim().is_empty() {
        "The local model is turned off, and no cloud model is set up. \
         In Settings, turn it on under Models (local.enabled), or choose one under Cloud."
    } else {
        "Economy mode never uses the cloud, and the local model is turned off. \
         Choose another mode, or turn it on in Settings, under Models (local.enabled)."
    })
}

#[cfg(test)]
mod tests {
    use ember_protocol::Labels;

    use super::*;

    /// The places of talk, work and hard steps, a letter each, in economy, balanced and performance mode.
    fn check(change: fn(&mut Settings), prefer_local: Option<bool>, labels: &Labels, expected: &str) {
        let mut settings = Settings::default();
        settings.cloud.model = "model".into();
        change(&mut settings);
        let is_local = !settings.cloud.local_servers.is_empty();
        let places = [Mode::Economy, Mode::Balanced, Mode::Performance].map(|mode| {
            let letter = |need| match choose(
                &settings,
                Ask { run: &"run".into(), mode, need, prefer_local, labels },
                is_local,
            ) {
                Place::Local => 'L',
                Place::Cloud => 'C',
                Place::KeptPrivate => 'P',
            };
            String::from_iter([Need::Talk, Need::Work, Need::Hard].map(letter))
        });
        assert_eq!(places.join(" "), expected);
    }

    #[test]
    fn follows_the_table_of_modes() {
        let (open, private) = (&Labels::default(), &Labels::private());
        check(|_| {}, None, open, "LLL LLC CCC");
        check(|s| s.cloud.model.clear(), None, open, "LLL LLL LLL");
        check(|s| s.cloud.conversation = true, None, open, "LLL CLC CCC");
        check(|_| {}, Some(true), open, "LLL LLL LLL");
        check(|s| s.local.prefer = true, None, open, "LLL LLL LLL");
        check(|s| s.local.prefer = true, Some(false), open, "LLL LLC CCC");
        check(|s| s.local.enabled = false, Some(true), open, "LLL CCC CCC");
        check(|_| {}, None, private, "LLL LLP PPP");
        check(|s| s.local.enabled = false, None, private, "LLL PPP PPP");
        check(|s| s.cloud.allow_private = true, None, private, "LLL LLC CCC");
        check(|s| s.cloud.local_servers.push("mine".into()), None, private, "LLL LLC CCC");
        let alone = |s: &mut Settings| (s.local.enabled, s.cloud.local_servers) = (false, vec!["mine".into()]);
        check(alone, None, private, "CCC CCC CCC");
    }
}
