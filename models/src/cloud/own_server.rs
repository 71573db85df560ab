//! A server on this computer. It may be a relay, so it counts as cloud until the user declares it local.

use ember_guard::net::is_loopback;
use ember_protocol::{Error, OwnServer, Result, Settings};
use url::Url;

/// The server that the cloud's settings name, if it is on this computer.
pub(super) fn of(settings: &Settings) -> Option<OwnServer> {
    let address = origin(&settings.cloud.url)?;
    let is_among = |listed: &[String]| listed.iter().any(|entry| origin(entry).as_ref() == Some(&address));
    let is_local = is_among(&settings.cloud.local_servers);
    Some(OwnServer { is_answered: is_local || is_among(&settings.app.asked_servers), is_local, address })
}

/// A list of addresses with or without one server, however it is written there.
pub fn servers_with(listed: &[String], address: &str, is_listed: bool) -> Vec<String> {
    let others = listed.iter().filter(|entry| origin(entry).as_deref() != Some(address)).cloned();
    others.chain(is_listed.then(|| address.to_owned())).collect()
}

/// Refuses a declaration that can have no effect.
pub(super) fn check_declared(settings: &Settings) -> Result<()> {
    match settings.cloud.local_servers.iter().find(|entry| origin(entry).is_none()) {
        None => Ok(()),
        Some(entry) => Err(Error::bad_input(format!(
            "cloud.local_servers names \"{entry}\", which is no address on this computer. Take it out, or write it \
             like http://localhost:11434."
        ))),
    }
}

fn origin(address: &str) -> Option<String> {
    let url = Url::parse(address.trim()).ok().filter(is_loopback)?;
    matches!(url.scheme(), "http" | "https").then(|| url.origin().ascii_serialization())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_holds_for_one_server_on_this_computer() {
        for (url, declared, is_local) in [
            ("http://localhost:11434/v1", "http://localhost:11434", Some(true)),
            ("http://127.0.0.1:8080", "http://127.0.0.1:8080/v1/", Some(true)),
            ("http://localhost:4000/v1", "http://localhost:11434", Some(false)),
            ("http://192.168.1.2:11434/v1", "http://192.168.1.2:11434", None),
            ("", "localhost:11434", None),
        ] {
            let mut settings = Settings::default();
            (settings.cloud.url, settings.cloud.local_servers) = (url.into(), vec![declared.into()]);
            assert_eq!(of(&settings).map(|server| server.is_local), is_local, "{url}");
            assert_eq!(check_declared(&settings).is_ok(), is_local.is_some(), "{declared}");
        }
    }
}
