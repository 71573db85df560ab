//! The mail servers as the settings name them, and connections to them.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context as Task, Poll};
use std::time::Duration;

use ember_guard::net::{Purpose, TlsStream, is_loopback};
use ember_protocol::{Error, Result, Secret};
use lettre::message::Mailbox;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_util::either::Either;
use url::Url;

use super::says;
use crate::Context;

/// For one exchange with a server.
pub(super) const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    Imap,
    Smtp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Security {
    /// Encrypted from the first byte.
    Tls,
    /// Encrypted before anything is said, or not used at all.
    StartTls,
    /// Only to this computer.
    Plain,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Server {
    pub host: String,
    port: u16,
    pub user: String,
    pub security: Security,
}

impl Server {
    pub fn configured(protocol: Protocol, cx: &Context) -> Result<Self> {
        let mail = &cx.state.settings.get().mail;
        let url = if protocol == Protocol::Imap { &mail.imap_url } else { &mail.smtp_url };
        if url.is_empty() {
            return Err(Error::unavailable(match protocol {
                Protocol::Imap => says::no_incoming_server(cx.language),
                Protocol::Smtp => says::no_outgoing_server(cx.language),
            }));
        }
        let server = Self::parse(protocol, url, &bare_address(&mail.address))?;
        Url::parse(url).map_or(Ok(()), |url| cx.net.check(Purpose::Configured, &url))?;
        Ok(server)
    }

    fn parse(protocol: Protocol, typed: &str, own_address: &str) -> Result<Self> {
        let (scheme, tls_port, plain_port) =
            if protocol == Protocol::Imap { ("imap", 993, 143) } else { ("smtp", 465, 587) };
        let example = format!("{scheme}s://you@example.com@{scheme}.example.com:{tls_port}");
        let server = if protocol == Protocol::Imap { "the incoming server" } else { "the outgoing server" };
        let wrong =
            || Error::bad_input(format!("In Settings, under Connections, {server} should look like {example}."));
        let url = Url::parse(typed).map_err(|_| wrong())?;
        if url.password().is_some() {
            return Err(Error::bad_input(format!(
                "In Settings, under Connections, take the password out of {server}, and give it as the mail password."
            )));
        }
        let security = match url.scheme().strip_prefix(scheme).ok_or_else(wrong)? {
            "s" => Security::Tls,
            "" if is_loopback(&url) && url.query() != Some("tls=required") => Security::Plain,
            "" => Security::StartTls,
            _ => return Err(wrong()),
        };
        let escaped = url.username().replace('+', "%2B").replace('&', "%26");
        let user = url::form_urlencoded::parse(escaped.as_bytes()).next().map_or(own_address.into(), |(user, _)| user);
        let port = url.port().unwrap_or(if security == Security::Tls { tls_port } else { plain_port });
        Ok(Self { host: url.host_str().ok_or_else(wrong)?.to_owned(), port, user: user.into_owned(), security })
    }

    /// Connects. With [`Security::StartTls`], the caller must still encrypt.
    pub async fn connect(&self, cx: &Context) -> Result<Stream> {
        let tcp = cx.net.connect(&self.host, self.port).await?;
        let plain = Stream(Either::Left(tcp));
        if self.security == Security::Tls { self.encrypt(plain, cx).await } else { Ok(plain) }
    }

    pub async fn encrypt(&self, stream: Stream, cx: &Context) -> Result<Stream> {
        match stream.0 {
            Either::Left(tcp) => Ok(Stream(Either::Right(Box::new(cx.net.tls(&self.host, tcp).await?)))),
            encrypted => Ok(Stream(encrypted)),
        }
    }

    /// One exchange, in the time that one may take.
    pub async fn within<T, E: std::fmt::Display>(&self, exchange: impl Future<Output = Result<T, E>>) -> Result<T> {
        match tokio::time::timeout(TIMEOUT, exchange).await {
            Ok(answer) => answer.map_err(|error| self.failure(&error.to_string())),
            Err(_) => Err(self.failure("no answer in time")),
        }
    }

    pub fn failure(&self, cause: &str) -> Error {
        let cause = short_line(cause);
        Error::unavailable(if cause.contains("certificate") {
            format!(
                "The certificate of {} can't be trusted ({cause}), so I sent it nothing. Check the address.",
                self.host
            )
        } else {
            format!("The mail server {} failed ({cause}). Check the account in Settings, under Connections.", self.host)
        })
    }

    pub fn refused_sign_in(&self) -> Error {
        Error::unavailable(format!(
            "{} didn't accept the password for {}. Check it in Settings, under Connections; many providers want an app password.",
            self.host, self.user
        ))
    }

    pub fn refused_search(&self, reason: &str) -> Error {
        Error::unavailable(format!(
            "The mail server {} refused the search ({}). Try other words, or try again later.",
            self.host,
            short_line(reason)
        ))
    }

    pub fn unencrypted(&self) -> Error {
        Error::refused(format!(
            "{} offers no encryption on that port, so I sent it nothing. Use its TLS port.",
            self.host
        ))
    }
}

/// A server's own words, fit for an error.
fn short_line(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(200).collect()
}

/// The address alone, of one that may come with a name. It is blank if there is none.
pub(crate) fn bare_address(typed: &str) -> String {
    typed.parse::<Mailbox>().map(|mailbox| mailbox.email.to_string()).unwrap_or_default()
}

/// The user, as a mail's sender.
pub(super) fn sender(cx: &Context) -> Result<Mailbox> {
    let settings = cx.state.settings.get();
    let own: Mailbox = settings.mail.address.parse().map_err(|_| {
        Error::unavailable("I don't know which address to send from. Give yours in Settings, under Connections.")
    })?;
    let name = Some(settings.profile.name.replace(char::is_control, " ")).filter(|name| !name.is_empty());
    Ok(Mailbox::new(own.name.or(name), own.email))
}

pub(super) fn password(cx: &Context) -> Result<String> {
    cx.state.keychain.get(Secret::MailPassword).ok_or_else(|| {
        Error::unavailable("I have no mail password. Give it in Settings, under Connections (in a terminal: `ember config secret mail-password`).")
    })
}

/// A connection from the guard, in the form that both mail libraries take.
#[derive(Debug)]
pub(super) struct Stream(Either<TcpStream, Box<TlsStream>>);

impl AsyncRead for Stream {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Task, buffer: &mut ReadBuf) -> Poll<std::io::Result<()>> {
        Pin::new(&mut self.0).poll_read(task, buffer)
    }
}

impl AsyncWrite for Stream {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Task, bytes: &[u8]) -> Poll<std::io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Task) -> Poll<std::io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Task) -> Poll<std::io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(task)
    }
}

impl lettre::transport::smtp::client::AsyncTokioStream for Stream {
    fn peer_addr(&self) -> std::io::Result<SocketAddr> {
        match &self.0 {
            Either::Left(tcp) => tcp.peer_addr(),
            Either::Right(tls) => tls.get_ref().0.peer_addr(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_computer_goes_unencrypted() {
        for (url, expected) in [
            ("smtps://mail.example.com", Some(("me@example.com", 465, Security::Tls))),
            ("smtp://a+b@example.com@mail.example.com", Some(("a+b@example.com", 587, Security::StartTls))),
            ("smtp://192.168.1.2:25", Some(("me@example.com", 25, Security::StartTls))),
            ("smtp://localhost.example.com:25", Some(("me@example.com", 25, Security::StartTls))),
            ("smtp://me@127.0.0.1:25", Some(("me", 25, Security::Plain))),
            ("smtp://localhost:25?tls=required", Some(("me@example.com", 25, Security::StartTls))),
            ("smtps://me:secret@mail.example.com", None),
            ("imaps://mail.example.com", None),
            ("mail.example.com", None),
        ] {
            let server = Server::parse(Protocol::Smtp, url, "me@example.com").ok();
            assert_eq!(server.as_ref().map(|server| (&*server.user, server.port, server.security)), expected, "{url}");
        }
    }
}
